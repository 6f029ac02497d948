import { randomInt, randomUUID } from "node:crypto";
import { usesReviewQueue } from "@/lib/contracts/definition";
import type { ShadowDefinition } from "@/lib/contracts/shadow-definition";
import type { Side } from "@/lib/contracts/imports";
import { after } from "@/lib/contracts/primitives";
import { audit } from "@/lib/platform/audit";
import { db, inBatches, insertRows, LONG_WORK, takeLock, type Transaction } from "@/lib/platform/database";
import { blindPair } from "@/lib/rules/blinding/blind-pair";
import { nameMasker } from "@/lib/rules/blinding/mask-names";
import { contentOf } from "@/lib/rules/pair-texts";
import { chooseSample, MOST_MANDATORY, sizeOf } from "@/lib/rules/sampling";
import { viewOfJudge } from "@/lib/rules/verdicts";
import type { Ticket } from "@/lib/stats/priority-sample";
import { versionById } from "../lifecycle/find-version";
import { loadPopulation, type PopulationPair } from "../lifecycle/population";
import { waitOf } from "../lifecycle/waits";

const RESOLUTION = 2 ** 47;

type PairTicket = Ticket & { pairId: string };

function randomUniform(): number {
  return randomInt(1, RESOLUTION) / RESOLUTION;
}

function ticketOf(
  { id, weight, attributes, judgments, failures }: PopulationPair,
  { judges, review }: ShadowDefinition,
): PairTicket {
  const failedBy = (wanted: Side): string =>
    failures
      .filter(({ side }) => side === wanted)
      .map(({ check }) => check)
      .sort()
      .join();
  const size = sizeOf({
    weight,
    views: judges.map(({ key }) => viewOfJudge(judgments, key)),
    isCritical: review.oversample?.some((rule) => rule.in.includes(attributes[rule.attribute] ?? "")) ?? false,
    checksDisagree: failedBy("production") !== failedBy("candidate"),
  });
  return { pairId: id, uniform: randomUniform(), size };
}

function drawTickets(
  population: PopulationPair[],
  definition: ShadowDefinition,
): Record<"sample" | "rest", PairTicket[]> {
  const reviewable = population.filter(({ state }) => state === "reviewable");
  const failing = reviewable.filter(({ failures }) =>
    failures.some(({ side, critical }) => critical && side === "candidate"),
  );
  const mandatory = new Set(failing.slice(0, MOST_MANDATORY));
  const tickets = (pairs: PopulationPair[]): PairTicket[] => pairs.map((pair) => ticketOf(pair, definition));
  return chooseSample(
    tickets(reviewable.filter((pair) => !mandatory.has(pair))),
    tickets([...mandatory]),
    definition.review.labels,
  );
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
    const contents = new Map(pairs.map(({ id, content }) => [String(id), contentOf(content)]));

    const rows = batch.map(([position, ticket]) => {
      const id = randomUUID();
      const candidateSlot = randomInt(2) === 0 ? "a" : "b";
      const { pair, masked } = blindPair(contents.get(ticket.pairId)!, candidateSlot, definition.review.rubric, mask);
      const reviewTwice = randomUniform() < definition.review.secondReviewShare;
      const repeats = randomUniform() < definition.review.repeatShare;
      return {
        item: { id, queueId, position, reviewTwice, repeats, content: JSON.stringify(pair) },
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

/** Draws a stopped shadow's sample, once its pairs are whole and judged, and copies it into the queue with the sides hidden. */
export function drawSample(versionId: string, now: Date = new Date()): Promise<void> {
  return db.$transaction(async (tx) => {
    await takeLock(tx, `advance:${versionId}`);
    const queue = await tx.reviewQueue.findUnique({ where: { versionId, drawnAt: null } });
    const version = await versionById(tx, versionId);
    const { definition } = version;
    if (!queue || !usesReviewQueue(definition) || (await waitOf(tx, version, now)) !== "review") return;

    const { sample, rest } = drawTickets(await loadPopulation(tx, versionId, definition), definition);
    await enqueue(tx, queue.id, sample, definition);
    for (const batch of inBatches(rest, 10_000)) {
      await insertRows(
        tx,
        "draw",
        batch.map((ticket) => drawRow(queue.id, ticket)),
      );
    }
    await tx.reviewQueue.update({
      where: { id: queue.id },
      data: { drawnAt: now, deadline: after(now, definition.review.deadline) },
    });
    await audit(tx, null, { type: "review.opened", version, pairs: sample.length });
  }, LONG_WORK);
}
