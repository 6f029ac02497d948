import type { AbDefinition } from "@/lib/contracts/ab-definition";
import type { AbortReading } from "@/lib/contracts/ab-record";
import type { Version } from "@/lib/contracts/version";
import type { Transaction } from "@/lib/platform/database";
import type { Prisma } from "@/prisma/client/client";
import { toVersion, WITH_CONTEXT } from "./find-version";

/** An A/B version that has been launched. */
export type AbVersion = Version & { definition: AbDefinition; launchedAt: Date };

export function isLaunchedAb(version: Version): version is AbVersion {
  return version.definition.kind === "ab" && version.launchedAt !== null;
}

export const RUNNING_LIVE = { state: "running", liveRun: { isNot: null } } satisfies Prisma.VersionWhereInput;

/** Of either kind. */
export async function allRunningLive(tx: Transaction, where: Prisma.VersionWhereInput): Promise<Version[]> {
  return (await tx.version.findMany({ where: { ...where, ...RUNNING_LIVE }, include: WITH_CONTEXT })).map(toVersion);
}

export async function runningLive(tx: Transaction, where: Prisma.VersionWhereInput = {}): Promise<AbVersion[]> {
  return (await allRunningLive(tx, where)).filter(isLaunchedAb);
}

export async function firedAborts(tx: Transaction, versionId: string): Promise<AbortReading[]> {
  const run = await tx.liveRun.findUnique({ where: { versionId }, select: { aborts: true } });
  return (run?.aborts ?? []) as AbortReading[];
}
