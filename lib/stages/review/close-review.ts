import type { Actor } from "@/lib/contracts/people";
import { conflict, Refusal } from "@/lib/contracts/refusal";
import type { Version, VersionRef } from "@/lib/contracts/version";
import { audit } from "@/lib/platform/audit";
import { db, type Transaction } from "@/lib/platform/database";
import { digestOf } from "@/lib/platform/digest";
import { queueAdvance } from "@/lib/platform/jobs";
import { actOnVersion } from "../lifecycle/change-version";
import { versionById } from "../lifecycle/find-version";
import { firstUnsettled } from "../lifecycle/reviewers";
import { isPastJudging } from "../lifecycle/forks";

async function close(
  tx: Transaction,
  actor: Actor | null,
  version: Version,
  cause: string,
  now: Date,
): Promise<boolean> {
  const where = { versionId: version.id, closedAt: null };
  const { count } = await tx.reviewQueue.updateMany({ where, data: { closedAt: now } });
  if (count === 0) return false;

  // Verdicts enter the audit chain here, together: an entry for each would make every reviewer wait for its lock.
  const verdicts = await tx.$queryRaw<object[]>`
    SELECT item_id, reviewer_id, left_slot, repeat, revision, choice, flags FROM verdict
      JOIN presentation ON presentation.id = presentation_id
      JOIN review_item item ON item.id = item_id
      JOIN review_queue queue ON queue.id = queue_id
    WHERE version_id = ${version.id}::uuid ORDER BY verdict.id`;
  await audit(tx, actor, {
    type: "review.closed",
    version,
    cause,
    verdicts: verdicts.length,
    verdictsDigest: digestOf(verdicts),
  });
  return true;
}

/** Ends the review early. The record is sealed on the labels given so far. */
export function closeReview(actor: Actor, ref: VersionRef, now: Date = new Date()): Promise<Version> {
  return actOnVersion(actor, ref, "closeReview", async (tx, version) => {
    if (await tx.judgeRun.count({ where: { versionId: version.id, finishedAt: null } }))
      throw new Refusal(
        conflict("still-judging", "The review has not opened yet. To go on without the judges, use skip-wait."),
      );
    const wasOpen = await close(tx, actor, version, "by hand", now);
    if (!wasOpen) throw new Refusal(conflict("no-open-review", "This version has no open review."));
    await queueAdvance(tx, version.id);
    return version;
  });
}

/** Closes the review at a look that decides, at its deadline, or once nobody is left to ask about any pair. */
export function closeReviewIfDone(versionId: string, now: Date = new Date()): Promise<void> {
  return db.$transaction(async (tx) => {
    const queue = await tx.reviewQueue.findUnique({ where: { versionId, closedAt: null, drawnAt: { not: null } } });
    if (!queue) return;

    // Waits for verdicts that are being stored, since one may be an undo.
    await tx.$executeRaw`SELECT FROM review_queue WHERE id = ${queue.id}::uuid FOR NO KEY UPDATE`;
    const version = await versionById(tx, versionId);
    if (await isPastJudging(tx, versionId)) return void (await close(tx, null, version, "safety contract", now));
    if (queue.decidingLook) return void (await close(tx, null, version, `look ${queue.decidingLook}`, now));
    if (queue.deadline <= now) return void (await close(tx, null, version, "deadline", now));
    if ((await firstUnsettled(tx, version, queue.id)) !== undefined) return;

    const { _max } = await tx.verdict.aggregate({
      where: { presentation: { item: { queueId: queue.id } } },
      _max: { undoUntil: true },
    });
    if (_max.undoUntil && _max.undoUntil > now) await queueAdvance(tx, versionId, _max.undoUntil);
    else await close(tx, null, version, "complete", now);
  });
}
