import type { Tally } from "@/lib/contracts/record-parts";
import type { HumanVerdict } from "@/lib/contracts/shadow-record";
import type { Choice, Slot } from "@/lib/contracts/review";
import type { Transaction } from "@/lib/platform/database";
import { tally } from "@/lib/rules/quality/tallies";
import { majorityOf, meanScore, scoreOf, slotVerdict } from "@/lib/rules/verdicts";
import type { Label } from "@/lib/stats/preference";
import { inclusionProbability, type Ticket } from "@/lib/stats/priority-sample";
import type { PopulationPair } from "../lifecycle/population";

export type HumanLabel = Label & {
  verdicts: HumanVerdict[];
  /** Verdicts given without knowing that the pair was contested, from which reviewers' agreement can be read. */
  independent: HumanVerdict[];
  /** `split`: reviewers disagreed and nobody was left to ask, so their mean stands. */
  outcome: HumanVerdict | "split";
  givenAt: Date;
};

export type Labelling = { byPair: Map<string, HumanLabel>; planned: number; masked: number; tallies: Tally[] };

export function importedLabels(pairs: PopulationPair[], givenAt: Date): Labelling {
  const reviewable = pairs.filter(({ state }) => state === "reviewable");
  const labelled = reviewable.filter((pair) => pair.importedLabels.length > 0);
  const byPair = new Map(
    labelled.map(({ id, importedLabels: verdicts }) => {
      const outcome = majorityOf(verdicts);
      return [id, { score: scoreOf(outcome), inclusion: 1, verdicts, independent: verdicts, outcome, givenAt }];
    }),
  );
  return { byPair, planned: reviewable.length, masked: 0, tallies: [] };
}

type SampledItem = Ticket & {
  pairId: string;
  candidateSlot: Slot;
  masked: boolean;
  resolved: boolean;
  reviewTwice: boolean;
  givenAt: Date;
  /** `counts` is false for a verdict that came after the item was settled. */
  choices: { choice: Choice; leftSlot: Slot; counts: boolean }[];
};

function decode(item: SampledItem, inclusion: number): HumanLabel {
  const verdicts = item.choices
    .filter(({ counts }) => counts)
    .map(({ choice, leftSlot }): HumanVerdict => {
      const verdict = slotVerdict(choice, leftSlot);
      if (verdict === "tie" || verdict === "abstain") return verdict;
      return verdict === item.candidateSlot ? "candidate" : "production";
    });
  const isSplit = !item.resolved && new Set(verdicts).size > 1;
  return {
    score: isSplit ? meanScore(verdicts) : scoreOf(majorityOf(verdicts)),
    outcome: isSplit ? "split" : majorityOf(verdicts),
    inclusion,
    verdicts,
    independent: item.reviewTwice ? verdicts.slice(0, 2) : [],
    givenAt: item.givenAt,
  };
}

/** Unblinds the queue's verdicts. */
export async function queueLabels(tx: Transaction, versionId: string): Promise<Labelling> {
  const { id: queueId } = await tx.reviewQueue.findUniqueOrThrow({ where: { versionId } });
  const items = await tx.$queryRaw<SampledItem[]>`
    SELECT pair_id::text AS "pairId", uniform, size, candidate_slot AS "candidateSlot", masked, resolved,
      review_twice AS "reviewTwice", given.at AS "givenAt", coalesce(given.choices, '[]') AS choices
    FROM draw JOIN review_item item ON item.id = draw.item_id, LATERAL (
      SELECT min(created_at) AS at, json_agg(
        json_build_object('choice', choice, 'leftSlot', left_slot, 'counts', reviewer_id = ANY (reviewer_ids)) ORDER BY verdict.id
      ) AS choices
      FROM presentation JOIN verdict ON presentation_id = presentation.id WHERE presentation.item_id = item.id
    ) given
    WHERE draw.queue_id = ${queueId}::uuid ORDER BY position`;
  const [nextInLine] = await tx.$queryRaw<Ticket[]>`
    SELECT uniform, size FROM draw WHERE queue_id = ${queueId}::uuid AND item_id IS NULL ORDER BY uniform / size LIMIT 1`;

  // Only an unbroken run from the front of the queue is a sample with known probabilities.
  const firstOpen = items.findIndex(({ choices }) => choices.length === 0);
  const sample = firstOpen < 0 ? items : items.slice(0, firstOpen);
  const firstLeftOut = items[firstOpen] ?? nextInLine;

  const verdicts = items.flatMap(({ choices }, position) =>
    choices.map(({ counts }) => ({
      state: counts && position < sample.length ? ("used" as const) : ("surplus" as const),
    })),
  );
  return {
    byPair: new Map(sample.map((item) => [item.pairId, decode(item, inclusionProbability(item, firstLeftOut))])),
    planned: items.length,
    masked: items.filter(({ masked }) => masked).length,
    tallies: [
      tally("verdicts", "Reviewers' verdicts", { used: "Used", surplus: "Surplus: beyond the sample" }, verdicts),
    ],
  };
}
