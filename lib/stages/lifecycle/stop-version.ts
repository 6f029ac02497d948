import type { AbortReading } from "@/lib/contracts/ab-record";
import { usesReviewQueue } from "@/lib/contracts/definition";
import type { Actor } from "@/lib/contracts/people";
import { after } from "@/lib/contracts/primitives";
import { conflict, type Reason, refuseIf } from "@/lib/contracts/refusal";
import type { Version, VersionRef } from "@/lib/contracts/version";
import { plural } from "@/lib/contracts/wording";
import { audit } from "@/lib/platform/audit";
import type { Transaction } from "@/lib/platform/database";
import { queueAdvance } from "@/lib/platform/jobs";
import { actOnVersion, moveVersion } from "./change-version";

/** Nothing can be imported after a stop, so missing labels are pointed out while they can still be added. */
async function whyLabelsAreMissing(tx: Transaction, { id, definition }: Version): Promise<Reason | null> {
  if (definition.kind !== "shadow" || definition.review.source !== "imported") return null;
  const [{ count, example }] = await tx.$queryRaw<[{ count: number; example: string }]>`
    SELECT count(*)::int, min(key) AS example FROM (
      SELECT key FROM active_pair WHERE version_id = ${id}::uuid AND state = 'reviewable'
      EXCEPT SELECT key FROM active_label WHERE version_id = ${id}::uuid
    ) unlabelled`;
  if (count === 0) return null;
  const what = `Imported labels must cover every reviewable pair. They miss ${plural(count, "pair")}, such as "${example}".`;
  return conflict("labels-missing", `${what} Import the rest with --as labels, or use the kill switch.`);
}

/** The caller holds the experiment's lock, and writes the audit entry. */
export async function endCollection(
  tx: Transaction,
  version: Version,
  end: { stoppedAt: Date; killed?: boolean },
): Promise<Version> {
  // Waits out any batch of live pairs that is being written.
  await tx.$executeRaw`SELECT FROM fork WHERE version_id = ${version.id}::uuid FOR NO KEY UPDATE`;
  const stopped = await moveVersion(tx, version, "stopped", end);
  if (usesReviewQueue(version.definition)) {
    const { reviewers, deadline } = version.definition.review;
    await tx.reviewQueue.create({
      data: { versionId: version.id, reviewers, deadline: after(end.stoppedAt, deadline) },
    });
  }
  await queueAdvance(tx, version.id);
  return stopped;
}

async function endByHand(
  tx: Transaction,
  actor: Actor,
  version: Version,
  killed: boolean,
  now: Date,
): Promise<Version> {
  const stopped = await endCollection(tx, version, { stoppedAt: now, killed });
  await audit(tx, actor, { type: killed ? "version.killed" : "version.stopped", version });
  return stopped;
}

export function stopVersion(actor: Actor, ref: VersionRef, now: Date = new Date()): Promise<Version> {
  return actOnVersion(actor, ref, "stop", async (tx, version) => {
    refuseIf(await whyLabelsAreMissing(tx, version));
    return endByHand(tx, actor, version, false, now);
  });
}

export function killVersion(actor: Actor, ref: VersionRef, now: Date = new Date()): Promise<Version> {
  return actOnVersion(actor, ref, "kill", (tx, version) => endByHand(tx, actor, version, true, now));
}

/** Docket's own stop. The caller holds the experiment's lock. */
export async function abortVersion(
  tx: Transaction,
  version: Version,
  aborts: AbortReading[],
  now: Date,
): Promise<void> {
  await moveVersion(tx, version, "stopped", { stoppedAt: now, liveRun: { update: { aborts } } });
  await queueAdvance(tx, version.id);
  await audit(tx, null, {
    type: "version.aborted",
    version,
    rules: aborts.map(({ metric, variant }) => ({ metric, variant })),
  });
}
