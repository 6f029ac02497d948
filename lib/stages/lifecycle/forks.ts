import { FORK_STEPS, type ForkView } from "@/lib/contracts/forks";
import type { Actor } from "@/lib/contracts/people";
import { after } from "@/lib/contracts/primitives";
import { conflict, Refusal } from "@/lib/contracts/refusal";
import type { VersionRef } from "@/lib/contracts/version";
import type { Transaction } from "@/lib/platform/database";
import { type ForkVersion, isLaunchedFork } from "@/lib/rules/forks";
import type { Fork } from "@/prisma/client/client";
import { findVersion } from "./find-version";

/** The kind of the import that holds a fork's pairs. It is no file, and is never listed as one. */
export const LIVE_IMPORT = "live";

export async function openFork(
  tx: Transaction,
  actor: Actor,
  { id: versionId, definition, launchedAt }: ForkVersion,
): Promise<void> {
  const data = {
    versionId,
    userId: actor.id,
    file: "",
    kind: LIVE_IMPORT,
    unitPerRow: false,
    fingerprint: "",
    rows: 0,
  };
  const { id: importId } = await tx.import.create({ data });
  await tx.fork.create({ data: { versionId, importId, eraseAt: after(launchedAt, definition.safety.retention) } });
}

export async function findFork(tx: Transaction, ref: VersionRef): Promise<ForkVersion> {
  const version = await findVersion(tx, ref);
  if (isLaunchedFork(version)) return version;
  throw new Refusal(
    conflict("not-a-live-shadow", `Version ${version.number} of ${version.key} is not a launched live shadow.`),
  );
}

/** The state is read after the lock is won, and a stop takes the lock too, so no pair begins after one. */
export async function lockFork(tx: Transaction, versionId: string): Promise<{ fork: Fork; isCollecting: boolean }> {
  await tx.$executeRaw`SELECT FROM fork WHERE version_id = ${versionId}::uuid FOR NO KEY UPDATE`;
  const fork = await tx.fork.findUniqueOrThrow({ where: { versionId } });
  return { fork, isCollecting: (await tx.version.count({ where: { id: versionId, state: "running" } })) > 0 };
}

/** Whether a stopped version's pairs can still change. */
export async function awaitsHalves(tx: Transaction, versionId: string): Promise<boolean> {
  return (await tx.half.findFirst({ where: { versionId, body: { not: null } }, select: { key: true } })) !== null;
}

export async function countSteps(tx: Transaction, versionId: string): Promise<ForkView["steps"]> {
  const steps = Object.keys(FORK_STEPS) as (keyof typeof FORK_STEPS)[];
  const { _sum } = await tx.forkCount.aggregate({
    where: { versionId },
    _sum: { ineligible: true, unsampled: true, overQuota: true, forked: true },
  });
  return Object.fromEntries(steps.map((step) => [step, _sum[step] ?? 0])) as ForkView["steps"];
}

export async function stopConditionOf(tx: Transaction, versionId: string): Promise<string | null> {
  return (await tx.fork.findUnique({ where: { versionId }, select: { stopCondition: true } }))?.stopCondition ?? null;
}

/** After a safety stop no verdict could change the recommendation, and after erasure there is nothing to read. */
export async function isPastJudging(tx: Transaction, versionId: string): Promise<boolean> {
  return (
    (await tx.fork.count({
      where: { versionId, OR: [{ stopCondition: { not: null } }, { erasedAt: { not: null } }] },
    })) > 0
  );
}
