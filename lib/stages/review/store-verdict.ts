import type { Actor } from "@/lib/contracts/people";
import { conflict, forbidden, notFound, Refusal } from "@/lib/contracts/refusal";
import { Choice, type Slot, type Verdict } from "@/lib/contracts/review";
import { db, type Transaction } from "@/lib/platform/database";
import { queueAdvance } from "@/lib/platform/jobs";
import { mayReview } from "@/lib/rules/permissions";
import { countedVerdicts, slotVerdict } from "@/lib/rules/verdicts";
import { LEASE_MS } from "./claim-items";

type Seat = {
  itemId: string;
  queueId: string;
  versionId: string;
  closedAt: Date | null;
  reviewTwice: boolean;
  repeat: boolean;
  solo: boolean;
  insiderIds: string[];
  reviewers: string[];
};

/** Holds the queue open, and the item to ourselves, until commit. */
async function lockSeat(tx: Transaction, actor: Actor, presentationId: string): Promise<Seat> {
  const [seat] = await tx.$queryRaw<Seat[]>`
    SELECT item.id AS "itemId", queue.id AS "queueId", version.id AS "versionId", closed_at AS "closedAt",
      review_twice AS "reviewTwice", repeat, solo, insider_ids::text[] AS "insiderIds", reviewers
    FROM presentation
      JOIN review_item item ON item.id = item_id
      JOIN review_queue queue ON queue.id = queue_id
      JOIN version ON version.id = version_id
      JOIN experiment USING (key)
    WHERE presentation.id = ${presentationId}::uuid AND reviewer_id = ${actor.id}::uuid
    FOR SHARE OF queue FOR NO KEY UPDATE OF item`;
  if (!seat) throw new Refusal(notFound("no-such-item", "You have not claimed an item with this id."));
  return seat;
}

/** Null for a request that has been stored already, or overtaken by a later one. */
async function revisionFor(tx: Transaction, { id, choice, revision }: Verdict): Promise<number | null> {
  const [last] = await tx.$queryRaw<{ revision: number; choice: Verdict["choice"] }[]>`
    SELECT revision, choice FROM verdict WHERE presentation_id = ${id}::uuid ORDER BY revision DESC LIMIT 1`;
  if (!last) return revision ?? 0;
  if (revision !== undefined && revision !== last.revision) return revision > last.revision ? revision : null;
  if (choice === last.choice) return null;
  if (revision === undefined && (choice === "undo" || !Choice.safeParse(last.choice).success)) return last.revision + 1;
  throw new Refusal(conflict("already-answered", "You have already given another verdict on this pair."));
}

/** Works the item's state out afresh from what stands, so that an undo needs no logic of its own. */
async function settleItem(
  tx: Transaction,
  { itemId, reviewTwice }: Seat,
  actor: Actor,
  leaseEnd: Date | null,
): Promise<void> {
  const standing = await tx.$queryRaw<{ reviewerId: string; leftSlot: Slot; choice: Choice | "skip" }[]>`
    SELECT reviewer_id AS "reviewerId", left_slot AS "leftSlot", choice FROM standing_verdict
    WHERE item_id = ${itemId}::uuid AND NOT repeat ORDER BY id`;
  const given = standing.flatMap(({ reviewerId, leftSlot, choice }) =>
    choice === "skip" ? [] : { reviewerId, verdict: slotVerdict(choice, leftSlot) },
  );
  const { count, resolved } = countedVerdicts(
    given.map(({ verdict }) => verdict),
    reviewTwice,
  );
  const reviewerIds = given.slice(0, count).map(({ reviewerId }) => reviewerId);
  const skipperIds = standing.filter(({ choice }) => choice === "skip").map(({ reviewerId }) => reviewerId);

  await tx.$executeRaw`
    UPDATE review_item SET reviewer_ids = ${reviewerIds}::uuid[], skipper_ids = ${skipperIds}::uuid[], resolved = ${resolved},
      leased_to = ${leaseEnd && actor.id}::uuid, leased_until = ${leaseEnd}::timestamptz
    WHERE id = ${itemId}::uuid`;
}

/** Safe to retry. A verdict on an item that others have settled meanwhile is kept, and counted as surplus. */
export function storeVerdict(actor: Actor, verdict: Verdict, now: Date = new Date()): Promise<void> {
  const { id, choice, note = null, flags = [], undoSeconds = 0 } = verdict;
  const inMs = (ms: number): Date => new Date(now.getTime() + ms);
  return db.$transaction(async (tx) => {
    const seat = await lockSeat(tx, actor, id);
    const revision = await revisionFor(tx, verdict);
    if (revision === null) return;
    if (seat.closedAt) throw new Refusal(conflict("review-closed", "This review has closed."));
    if (!mayReview(actor, seat)) throw new Refusal(forbidden("not-blind", "You may no longer review this queue."));

    await tx.$executeRaw`
      INSERT INTO verdict (presentation_id, revision, choice, note, flags, undo_until, created_at)
      VALUES (${id}::uuid, ${revision}, ${choice}, ${note}, ${[...new Set(flags)]}::text[], ${undoSeconds ? inMs(undoSeconds * 1000) : null}, ${now})`;
    if (seat.repeat) return;
    await settleItem(tx, seat, actor, choice === "undo" ? inMs(LEASE_MS) : null);

    // Items that others hold may be getting their verdicts at this very moment, so they do not count as ahead.
    const ahead = await tx.$queryRaw<unknown[]>`
      SELECT 1 FROM review_item WHERE queue_id = ${seat.queueId}::uuid AND NOT resolved
        AND reviewer_ids = '{}' AND skipper_ids = '{}' AND leased_to IS NULL LIMIT 1`;
    if (ahead.length === 0) await queueAdvance(tx, seat.versionId);
  });
}
