import type { Actor } from "@/lib/contracts/people";
import { conflict, forbidden, notFound, Refusal } from "@/lib/contracts/refusal";
import type { Choice, Slot, Verdict } from "@/lib/contracts/review";
import { db, type Transaction } from "@/lib/platform/database";
import { queueAdvance } from "@/lib/platform/jobs";
import { mayReview } from "@/lib/rules/permissions";
import { needsAnotherReview, slotVerdict } from "@/lib/rules/verdicts";

type Seat = {
  itemId: string;
  queueId: string;
  versionId: string;
  closedAt: Date | null;
  resolved: boolean;
  reviewTwice: boolean;
  solo: boolean;
  insiderIds: string[];
};

/** Holds the queue open, and the item to ourselves, until commit. */
async function lockSeat(tx: Transaction, actor: Actor, presentationId: string): Promise<Seat> {
  const [seat] = await tx.$queryRaw<Seat[]>`
    SELECT item.id AS "itemId", queue.id AS "queueId", version.id AS "versionId", closed_at AS "closedAt",
      resolved, review_twice AS "reviewTwice", solo, insider_ids::text[] AS "insiderIds"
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

/** Safe to retry. A verdict on an item that others have settled meanwhile is kept, and counted as surplus. */
export function storeVerdict(actor: Actor, { id, choice, note }: Verdict, now: Date = new Date()): Promise<void> {
  return db.$transaction(async (tx) => {
    const seat = await lockSeat(tx, actor, id);
    const given = await tx.$queryRaw<{ id: string; leftSlot: Slot; choice: Choice | null }[]>`
      SELECT presentation.id, left_slot AS "leftSlot", choice
      FROM presentation LEFT JOIN verdict ON presentation_id = presentation.id
      WHERE item_id = ${seat.itemId}::uuid AND (choice IS NOT NULL OR presentation.id = ${id}::uuid)
      ORDER BY verdict.id NULLS LAST`;

    const stored = given.find((row) => row.id === id)?.choice;
    if (stored === choice) return;
    if (stored) throw new Refusal(conflict("already-answered", "You have already given another verdict on this pair."));
    if (seat.closedAt) throw new Refusal(conflict("review-closed", "This review has closed."));
    if (!mayReview(actor, seat)) throw new Refusal(forbidden("not-blind", "You may no longer review this queue."));

    await tx.verdict.create({ data: { presentationId: id, choice, note, createdAt: now } });
    if (seat.resolved) return;

    const verdicts = given.map((row) => slotVerdict(row.choice ?? choice, row.leftSlot));
    await tx.$executeRaw`
      UPDATE review_item SET reviewer_ids = reviewer_ids || ${actor.id}::uuid, leased_to = NULL, leased_until = NULL,
        resolved = ${!needsAnotherReview(verdicts, seat.reviewTwice)}
      WHERE id = ${seat.itemId}::uuid`;

    // Items that others hold may be getting their verdicts at this very moment, so they do not count as ahead.
    const ahead = await tx.reviewItem.findFirst({
      where: { queueId: seat.queueId, resolved: false, reviewerIds: { isEmpty: true }, leasedTo: null },
      select: { id: true },
    });
    if (!ahead) await queueAdvance(tx, seat.versionId);
  });
}
