import type { Actor } from "@/lib/contracts/people";
import { refuseIf } from "@/lib/contracts/refusal";
import type { Version, VersionAction, VersionRef, VersionState } from "@/lib/contracts/version";
import { db, type Transaction } from "@/lib/platform/database";
import { whyNot } from "@/lib/rules/permissions";
import type { Prisma } from "@/prisma/client/client";
import { findVersion, lockExperiment, toVersion, WITH_CONTEXT } from "./find-version";

/** A newer draft may exist beside the version that these actions mean. */
const MEANT_STATE: Partial<Record<VersionAction, VersionState>> = {
  import: "running",
  stop: "running",
  kill: "running",
  closeReview: "stopped",
  skipWait: "stopped",
};

export async function authorisedVersion(
  tx: Transaction,
  actor: Actor,
  ref: VersionRef,
  action: VersionAction,
): Promise<Version> {
  const version = await findVersion(tx, ref, MEANT_STATE[action]);
  refuseIf(whyNot[action](actor, version));
  return version;
}

/** Locks, authorises and then does `work`, in one transaction. */
export function actOnVersion<Result>(
  actor: Actor,
  ref: VersionRef,
  action: VersionAction,
  work: (tx: Transaction, version: Version) => Promise<Result>,
): Promise<Result> {
  return db.$transaction(async (tx) => {
    await lockExperiment(tx, ref.key);
    return work(tx, await authorisedVersion(tx, actor, ref, action));
  });
}

/** The only writer of a version's state. A trigger refuses any move that the lifecycle does not have. */
export async function moveVersion(
  tx: Transaction,
  { id }: Version,
  state: VersionState,
  changes: Omit<Prisma.VersionUpdateInput, "state"> = {},
): Promise<Version> {
  return toVersion(await tx.version.update({ where: { id }, data: { ...changes, state }, include: WITH_CONTEXT }));
}

export function including(ids: string[], actor: Actor): string[] {
  return [...new Set([...ids, actor.id])];
}
