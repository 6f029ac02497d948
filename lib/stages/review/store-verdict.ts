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
  leftSlot: Slot;
  solo: boolean;
  insiderIds: string[];
  reviewers: string[];
};

type Said = { reviewerId: string; leftSlot: Slot; choice: Verdict["choice"] };
type History = {
  last: (Required<Pick<Verdict, "revision" | "choice" | "flags">> & { note: string | null }) | null;
  others: Said[];
};

/** Holds the queue open, and the item to ourselves, until commit. */
async function lockSeat(tx: Transaction, actor: Actor, presentationId: string): Promise<Seat> {
  const [seat] = await tx.$queryRaw<Seat[]>`
    SELECT item.id AS "itemId", queue.id AS "queueId", version.id AS "versionId", closed_at AS "closedAt",
      review_twice AS "reviewTwice", repeat, left_slot AS "leftSlot", solo, insider_ids::text[] AS "insiderIds", reviewers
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

/** A statement of its own, so that it sees whatever was committed while the lock was awaited. */
async function historyOf(tx: Transaction, actor: Actor, presentationId: string, itemId: string): Promise<History> {
  const [history] = await tx.$queryRaw<[History]>`
    SELECT (
      SELECT json_build_object('revision', revision, 'choice', choice, 'flags', flags, 'note', note) FROM verdict
      WHERE presentation_id = ${presentationId}::uuid ORDER BY revision DESC LIMIT 1
    ) AS last,
      coalesce(json_agg(json_build_object('reviewerId', reviewer_id, 'leftSlot', left_slot, 'choice', choice) ORDER BY id), '[]') AS others
    FROM standing_verdict WHERE item_id = ${itemId}::uuid AND reviewer_id <> ${actor.id}::uuid AND NOT repeat`;
  return history;
}

/** Null for a request that has been stored already, or overtaken by a later one. */
function revisionFor({ choice, revision, flags = [], note }: Verdict, last: History["last"]): number | null {
  if (!last) return revision ?? 0;
  if (revision !== undefined && revision !== last.revision) return revision > last.revision ? revision : null;
  const addsNothing = flags.every((flag) => last.flags.includes(flag)) && (!note || note === last.note);
  if (choice === last.choice && addsNothing) return null;
  if (revision === undefined && (choice === "undo" || !Choice.safeParse(last.choice).success)) return last.revision + 1;
  throw new Refusal(conflict("already-answered", "You have already given another verdict on this pair."));
}

/** Worked out afresh from what stands, so that an undo needs no logic of its own. */
function stateOfItem(
  standing: Said[],
  reviewTwice: boolean,
): { reviewerIds: string[]; skipperIds: string[]; resolved: boolean } {
  const given = standing.flatMap(({ reviewerId, leftSlot, choice }) =>
    choice === "skip" || choice === "undo" ? [] : { reviewerId, verdict: slotVerdict(choice, leftSlot) },
  );
  const { count, resolved } = countedVerdicts(
    given.map(({ verdict }) => verdict),
    reviewTwice,
  );
  return {
    reviewerIds: given.slice(0, count).map(({ reviewerId }) => reviewerId),
    skipperIds: standing.filter(({ choice }) => choice === "skip").map(({ reviewerId }) => reviewerId),
    resolved,
  };
}

/** Safe to retry. A verdict on an item that others have settled meanwhile is kept, and counted as surplus. */
export function storeVerdict(actor: Actor, verdict: Verdict, now: Date = new Date()): Promise<void> {
  const { id, choice, note = null, flags = [], undoSeconds } = verdict;
  const undoUntil = undoSeconds ? new Date(now.getTime() + undoSeconds * 1000) : null;
  const leasedUntil = choice === "undo" ? new Date(now.getTime() + LEASE_MS) : null;

  return db.$transaction(async (tx) => {
    const seat = await lockSeat(tx, actor, id);
    const { last, others } = await historyOf(tx, actor, id, seat.itemId);
    const revision = revisionFor(verdict, last);
    if (revision === null) return;
    if (seat.closedAt) throw new Refusal(conflict("review-closed", "This review has closed."));
    if (!mayReview(actor, seat)) throw new Refusal(forbidden("not-blind", "You may no longer review this queue."));

    const standing = [...others, { reviewerId: actor.id, leftSlot: seat.leftSlot, choice }];
    const { reviewerIds, skipperIds, resolved } = stateOfItem(standing, seat.reviewTwice);
    // Items that others hold may be getting their verdicts at this very moment, so they do not count as ahead.
    const ahead = await tx.$queryRaw<unknown[]>`
      WITH stored AS (
        INSERT INTO verdict (presentation_id, revision, choice, note, flags, undo_until, created_at)
        VALUES (${id}::uuid, ${revision}, ${choice}, ${note}, ${[...new Set(flags)]}::text[], ${undoUntil}, ${now})
      ), settled AS (
        UPDATE review_item SET reviewer_ids = ${reviewerIds}::uuid[], skipper_ids = ${skipperIds}::uuid[], resolved = ${resolved},
          leased_to = ${leasedUntil && actor.id}::uuid, leased_until = ${leasedUntil}::timestamptz
        WHERE id = ${seat.itemId}::uuid AND NOT ${seat.repeat}::boolean
      )
      SELECT 1 FROM review_item WHERE queue_id = ${seat.queueId}::uuid AND NOT resolved AND id <> ${seat.itemId}::uuid
        AND reviewer_ids = '{}' AND skipper_ids = '{}' AND leased_to IS NULL ORDER BY position LIMIT 1`;
    if (ahead.length === 0) await queueAdvance(tx, seat.versionId);
  });
}
