import type { Actor } from "@/lib/contracts/people";
import { refuseIf } from "@/lib/contracts/refusal";
import type { Queue } from "@/lib/contracts/review";
import { db } from "@/lib/platform/database";
import { mayReview, whyLacksRole } from "@/lib/rules/permissions";

export type OpenQueue = { id: string; number: number; drawnAt: Date | null };

/** The open queues that this person may work on, oldest first. */
export async function openQueuesFor(actor: Actor, id?: string): Promise<OpenQueue[]> {
  refuseIf(whyLacksRole(actor, "reviewer"));
  const queues = await db.$queryRaw<(OpenQueue & Parameters<typeof mayReview>[1])[]>`
    SELECT queue.id, queue.number, drawn_at AS "drawnAt", reviewers, solo, insider_ids::text[] AS "insiderIds"
    FROM review_queue queue JOIN version ON version.id = version_id JOIN experiment USING (key)
    WHERE closed_at IS NULL AND state = 'stopped' ORDER BY queue.number`;
  return queues.filter((queue) => (id?.toLowerCase() ?? queue.id) === queue.id && mayReview(actor, queue));
}

export async function listQueues(actor: Actor, only?: string): Promise<Queue[]> {
  const queues = await openQueuesFor(actor, only);
  return Promise.all(
    queues.map(async ({ id, number }) => {
      const [counts] = await db.$queryRaw<[Omit<Queue, "id" | "name">]>`
        SELECT count(*)::int AS pairs,
          count(*) FILTER (WHERE reviewer_ids <> '{}')::int AS reviewed,
          count(*) FILTER (WHERE ${actor.id}::uuid = ANY (reviewer_ids))::int AS yours,
          count(*) FILTER (WHERE NOT resolved AND ${actor.id}::uuid <> ALL (reviewer_ids || skipper_ids))::int AS waiting
        FROM review_item WHERE queue_id = ${id}::uuid`;
      return { id, name: `Queue ${number}`, ...counts };
    }),
  );
}
