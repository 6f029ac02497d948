import type { Actor } from "@/lib/contracts/people";
import type { BlindPair, Claim, Claimed, ReviewItem, Slot } from "@/lib/contracts/review";
import { db } from "@/lib/platform/database";
import { otherSlot } from "@/lib/rules/verdicts";
import { listQueues, type OpenQueue, openQueuesFor } from "./open-queues";

export const LEASE_MS = 10 * 60_000;

/** A pair returns with its sides swapped once its reviewer has judged this many others. */
const REPEAT_GAP = 15;
const LOOK_BACK = 2000;

type Shown = { id: string; leftSlot: Slot; position: number; content: string; revision: number };

function lease(actor: Actor, queueId: string, count: number, now: Date): Promise<Shown[]> {
  // gen_random_uuid() is PostgreSQL's CSPRNG. An item seen before keeps its id and its sides.
  return db.$queryRaw`
    WITH next AS (
      SELECT id FROM review_item
      WHERE queue_id = ${queueId}::uuid AND NOT resolved AND ${actor.id}::uuid <> ALL (reviewer_ids || skipper_ids)
        AND (leased_to IS NULL OR leased_to = ${actor.id}::uuid OR leased_until <= ${now})
      ORDER BY position LIMIT ${count} FOR UPDATE SKIP LOCKED
    ), leased AS (
      UPDATE review_item SET leased_to = ${actor.id}::uuid, leased_until = ${new Date(now.getTime() + LEASE_MS)}
      FROM next WHERE review_item.id = next.id RETURNING review_item.id AS item_id, position, content
    ), first_shown AS (
      INSERT INTO presentation (id, item_id, reviewer_id, left_slot)
      SELECT gen_random_uuid(), item_id, ${actor.id}::uuid,
        CASE WHEN get_byte(uuid_send(gen_random_uuid()), 0) < 128 THEN 'a' ELSE 'b' END
      FROM leased ON CONFLICT DO NOTHING RETURNING id, item_id, left_slot
    )
    SELECT id, left_slot AS "leftSlot", position, content,
      (SELECT coalesce(max(revision) + 1, 0) FROM verdict WHERE presentation_id = shown.id) AS revision
    FROM leased JOIN (
      TABLE first_shown UNION ALL
      SELECT id, item_id, left_slot FROM presentation JOIN leased USING (item_id)
      WHERE reviewer_id = ${actor.id}::uuid AND NOT repeat
    ) shown USING (item_id) ORDER BY position`;
}

/** One pair that is due to return, under a new id. It needs no lease, since it is for this person alone. */
function dueRepeat(actor: Actor, queueId: string, front: number): Promise<Shown[]> {
  return db.$queryRaw`
    WITH recent AS (
      SELECT id AS item_id, position, repeats, content FROM review_item
      WHERE queue_id = ${queueId}::uuid AND position BETWEEN ${front - LOOK_BACK} AND ${front} AND ${actor.id}::uuid = ANY (reviewer_ids)
      ORDER BY position DESC OFFSET ${REPEAT_GAP} LIMIT ${4 * REPEAT_GAP}
    ), due AS (
      SELECT item_id, position, content, left_slot FROM recent, LATERAL (
        SELECT min(left_slot) AS left_slot FROM standing_verdict
        WHERE item_id = recent.item_id AND reviewer_id = ${actor.id}::uuid HAVING count(*) = 1 AND bool_and(choice <> 'abstain')
      ) once WHERE repeats ORDER BY position LIMIT 1
    ), first_shown AS (
      INSERT INTO presentation (id, item_id, reviewer_id, left_slot, repeat)
      SELECT gen_random_uuid(), item_id, ${actor.id}::uuid, CASE left_slot WHEN 'a' THEN 'b' ELSE 'a' END, true
      FROM due ON CONFLICT DO NOTHING RETURNING id, left_slot
    )
    SELECT id, shown.left_slot AS "leftSlot", position, content,
      (SELECT coalesce(max(revision) + 1, 0) FROM verdict WHERE presentation_id = shown.id) AS revision
    FROM due, (
      TABLE first_shown UNION ALL
      SELECT id, presentation.left_slot FROM presentation JOIN due USING (item_id)
      WHERE reviewer_id = ${actor.id}::uuid AND repeat
    ) shown`;
}

function toItem({ id, leftSlot, content, revision }: Shown): ReviewItem {
  const { input, evidence, rubric, ...slots } = JSON.parse(content) as BlindPair;
  return { id, revision, input, evidence, rubric, left: slots[leftSlot], right: slots[otherSlot(leftSlot)] };
}

async function whyNothingToServe(
  actor: Actor,
  queues: OpenQueue[],
  only: string | undefined,
): Promise<Claimed["status"]> {
  if (queues.length === 0) return "finished";
  if (queues.some(({ drawnAt }) => !drawnAt)) return "preparing";
  const progress = await listQueues(actor, only);
  return progress.some(({ waiting }) => waiting > 0) ? "all_taken" : "none_left_for_you";
}

/** Leases the next items. Those that this person already holds come again until they have a verdict. */
export async function claimItems(actor: Actor, { queue, count }: Claim, now: Date = new Date()): Promise<Claimed> {
  const queues = await openQueuesFor(actor, queue);
  const shown: Shown[] = [];
  for (const { id } of queues) {
    const wanted = count - shown.length;
    if (wanted === 0) break;
    const fresh = await lease(actor, id, wanted, now);
    // Repeats go only among fresh pairs: one served after the last would race the closing of the review.
    if (fresh[0]) shown.push(...[...(await dueRepeat(actor, id, fresh[0].position)), ...fresh].slice(0, wanted));
  }
  return {
    items: shown.map(toItem),
    status: shown.length > 0 ? "open" : await whyNothingToServe(actor, queues, queue),
  };
}
