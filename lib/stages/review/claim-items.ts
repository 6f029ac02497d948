import type { Actor } from "@/lib/contracts/people";
import type { BlindPair, Claim, Claimed, ReviewItem, Slot } from "@/lib/contracts/review";
import { db } from "@/lib/platform/database";
import { otherSlot } from "@/lib/rules/verdicts";
import { listQueues, type OpenQueue, openQueuesFor } from "./open-queues";

export const LEASE_MS = 10 * 60_000;

async function lease(actor: Actor, queueId: string, count: number, now: Date): Promise<ReviewItem[]> {
  // gen_random_uuid() is PostgreSQL's CSPRNG. An item seen before keeps its id and its sides.
  const rows = await db.$queryRaw<{ id: string; leftSlot: Slot; content: string }[]>`
    WITH next AS (
      SELECT id FROM review_item
      WHERE queue_id = ${queueId}::uuid AND NOT resolved AND ${actor.id}::uuid <> ALL (reviewer_ids)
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
    SELECT id, left_slot AS "leftSlot", content FROM leased JOIN (
      TABLE first_shown UNION ALL
      SELECT id, item_id, left_slot FROM presentation JOIN leased USING (item_id) WHERE reviewer_id = ${actor.id}::uuid
    ) shown USING (item_id) ORDER BY position`;

  return rows.map(({ id, leftSlot, content }) => {
    const { input, evidence, rubric, ...slots } = JSON.parse(content) as BlindPair;
    return { id, input, evidence, rubric, left: slots[leftSlot], right: slots[otherSlot(leftSlot)] };
  });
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
  const items: ReviewItem[] = [];
  for (const { id } of queues) {
    if (items.length < count) items.push(...(await lease(actor, id, count - items.length, now)));
  }
  return { items, status: items.length > 0 ? "open" : await whyNothingToServe(actor, queues, queue) };
}
