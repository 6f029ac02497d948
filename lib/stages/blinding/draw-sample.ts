import { randomInt, randomUUID } from "node:crypto";
import { usesReviewQueue } from "@/lib/contracts/definition";
import type { ShadowDefinition } from "@/lib/contracts/shadow-definition";
import type { PairContent } from "@/lib/contracts/imports";
import { audit } from "@/lib/platform/audit";
import { db, inBatches, insertRows, LONG_WORK, takeLock, type Transaction } from "@/lib/platform/database";
import { isContested, viewOfJudge } from "@/lib/rules/verdicts";
import { inPriorityOrder, type Ticket } from "@/lib/stats/priority-sample";
import { versionById } from "../lifecycle/find-version";
import { loadPopulation } from "../lifecycle/population";
import { blindPair } from "./blind-pair";
import { nameMasker } from "./mask-names";

const CONTESTED_SIZE = 1.5;
const RESOLUTION = 2 ** 47;

type PairTicket = Ticket & { pairId: string };

function randomUniform(): number {
  return randomInt(1, RESOLUTION) / RESOLUTION;
}

function drawRow(queueId: string, { pairId, uniform, size }: PairTicket): object {
  return { queue_id: queueId, pair_id: pairId, uniform, size, masked: false };
}

async function enqueue(
  tx: Transaction,
  queueId: string,
  sample: PairTicket[],
  definition: ShadowDefinition,
): Promise<void> {
  const mask = nameMasker(definition);
  for (const batch of inBatches([...sample.entries()], 100)) {
    const ids = batch.map(([, { pairId }]) => BigInt(pairId));
    const pairs = await tx.pair.findMany({ where: { id: { in: ids } }, select: { id: true, content: true } });
    const contents = new Map(pairs.map(({ id, content }) => [String(id), JSON.parse(content) as PairContent]));

    const rows = batch.map(([position, ticket]) => {
      const id = randomUUID();
      const candidateSlot = randomInt(2) === 0 ? "a" : "b";
      const { pair, masked } = blindPair(contents.get(ticket.pairId)!, candidateSlot, definition.review.rubric, mask);
      const reviewTwice = randomUniform() < definition.review.secondReviewShare;
      return {
        item: { id, queueId, position, reviewTwice, content: JSON.stringify(pair) },
        draw: { ...drawRow(queueId, ticket), item_id: id, candidate_slot: candidateSlot, masked },
      };
    });
    await tx.reviewItem.createMany({ data: rows.map(({ item }) => item) });
    await insertRows(
      tx,
      "draw",
      rows.map(({ draw }) => draw),
    );
  }
}

/** Draws a stopped shadow's sample, once, and copies it into the queue with the sides hidden. */
export function drawSample(versionId: string, now: Date = new Date()): Promise<void> {
  return db.$transaction(async (tx) => {
    await takeLock(tx, `advance:${versionId}`);
    const queue = await tx.reviewQueue.findUnique({ where: { versionId, drawnAt: null } });
    const version = await versionById(tx, versionId);
    const { definition } = version;
    if (!queue || !usesReviewQueue(definition)) return;

    const reviewable = (await loadPopulation(tx, versionId)).filter(({ state }) => state === "reviewable");
    const tickets = inPriorityOrder(
      reviewable.map(({ id, weight, judgments }) => {
        const views = definition.judges.map(({ key }) => viewOfJudge(judgments, key));
        return { pairId: id, uniform: randomUniform(), size: weight * (isContested(views) ? CONTESTED_SIZE : 1) };
      }),
    );

    const sample = tickets.slice(0, definition.review.labels);
    await enqueue(tx, queue.id, sample, definition);
    for (const batch of inBatches(tickets.slice(sample.length), 10_000)) {
      await insertRows(
        tx,
        "draw",
        batch.map((ticket) => drawRow(queue.id, ticket)),
      );
    }
    await tx.reviewQueue.update({ where: { id: queue.id }, data: { drawnAt: now } });
    await audit(tx, null, { type: "review.opened", version, pairs: sample.length });
  }, LONG_WORK);
}
