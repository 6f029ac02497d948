import type { Tally } from "@/lib/contracts/record-parts";
import type { Choice, Slot } from "@/lib/contracts/review";
import type { HumanVerdict } from "@/lib/contracts/shadow-record";
import type { Transaction } from "@/lib/platform/database";
import { tally } from "@/lib/rules/quality/tallies";
import { decodeChoice, majorityOf, meanScore, scoreOf } from "@/lib/rules/verdicts";
import { inclusionProbability, type Ticket } from "@/lib/stats/priority-sample";
import type { PopulationPair } from "../lifecycle/population";
import { sizeAtLook } from "@/lib/rules/review-looks";
import { bestFront } from "@/lib/rules/sampling";

export type HumanLabel = {
  score: number;
  inclusion: number;
  verdicts: HumanVerdict[];
  /** Verdicts given without knowing that the pair was contested, from which reviewers' agreement can be read. */
  independent: HumanVerdict[];
  /** `split`: reviewers disagreed and nobody was left to ask, so their mean stands. */
  outcome: HumanVerdict | "split";
  givenAt: Date;
};

export type Labelling = {
  byPair: Map<string, HumanLabel>;
  /** Sampled pairs that were only skipped, or left open, with their probabilities of being sampled. */
  skipped: Map<string, number>;
  /** One reviewer's scores for the candidate when it was on the left, and when it was on the right. */
  repeats: { first: number; second: number }[];
  planned: number;
  /** The early look at which the labels were cut off, if any. */
  earlyLook: number | null;
  masked: number;
  tallies: Tally[];
};

const VERDICT_USES = {
  used: "Used",
  surplus: "Surplus: beyond the sample",
  repeat: "Repeats with the sides swapped: no label",
  skip: "Skips",
};

export function importedLabels(pairs: PopulationPair[], givenAt: Date): Labelling {
  const reviewable = pairs.filter(({ state }) => state === "reviewable");
  const labelled = reviewable.filter((pair) => pair.importedLabels.length > 0);
  const byPair = new Map(
    labelled.map(({ id, importedLabels: verdicts }) => {
      const outcome = majorityOf(verdicts);
      return [id, { score: scoreOf(outcome), inclusion: 1, verdicts, independent: verdicts, outcome, givenAt }];
    }),
  );
  return {
    byPair,
    skipped: new Map(),
    repeats: [],
    planned: reviewable.length,
    earlyLook: null,
    masked: 0,
    tallies: [],
  };
}

type Given = { reviewerId: string; choice: Choice; leftSlot: Slot; use: keyof typeof VERDICT_USES };

type SampledItem = Ticket & {
  pairId: string;
  candidateSlot: Slot;
  masked: boolean;
  resolved: boolean;
  reviewTwice: boolean;
  givenAt: Date;
  given: Given[];
};

function has({ given }: SampledItem, wanted: Given["use"]): boolean {
  return given.some(({ use }) => use === wanted);
}

function decode(item: SampledItem, inclusion: number): HumanLabel {
  const verdicts = item.given
    .filter(({ use }) => use === "used")
    .map(({ choice, leftSlot }) => decodeChoice(choice, leftSlot, item.candidateSlot));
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

function repeatsOf({ given, candidateSlot }: SampledItem): Labelling["repeats"] {
  const opinions = given.filter(({ use, choice }) => use !== "skip" && choice !== "abstain");
  const score = ({ choice, leftSlot }: Given): number => scoreOf(decodeChoice(choice, leftSlot, candidateSlot));
  return opinions.flatMap((onLeft) => {
    const onRight = opinions.find(
      ({ reviewerId, leftSlot }) => reviewerId === onLeft.reviewerId && leftSlot !== candidateSlot,
    );
    return onLeft.leftSlot === candidateSlot && onRight ? { first: score(onLeft), second: score(onRight) } : [];
  });
}

/** Unblinds the queue's verdicts, as far as `look`, or else as far as the review went. */
export async function queueLabels(
  tx: Transaction,
  versionId: string,
  looks: number,
  look?: number,
): Promise<Labelling> {
  const { id: queueId, decidingLook } = await tx.reviewQueue.findUniqueOrThrow({ where: { versionId } });
  const items = await tx.$queryRaw<SampledItem[]>`
    SELECT pair_id::text AS "pairId", uniform, size, candidate_slot AS "candidateSlot", masked, resolved,
      review_twice AS "reviewTwice", said.at AS "givenAt", coalesce(said.given, '[]') AS given
    FROM draw JOIN review_item item ON item.id = draw.item_id, LATERAL (
      SELECT min(created_at) FILTER (WHERE choice <> 'skip') AS at, json_agg(json_build_object(
        'reviewerId', reviewer_id, 'choice', choice, 'leftSlot', left_slot, 'use', CASE
          WHEN choice = 'skip' THEN 'skip' WHEN repeat THEN 'repeat' WHEN reviewer_id = ANY (reviewer_ids) THEN 'used' ELSE 'surplus'
        END) ORDER BY id) AS given
      FROM standing_verdict WHERE item_id = item.id
    ) said
    WHERE draw.queue_id = ${queueId}::uuid ORDER BY position`;
  const [nextInLine] = await tx.$queryRaw<Ticket[]>`
    SELECT uniform, size FROM draw WHERE queue_id = ${queueId}::uuid AND item_id IS NULL ORDER BY uniform / size LIMIT 1`;

  const earlyLook = look ?? decidingLook;
  const states = items
    .slice(0, sizeAtLook(items.length, earlyLook ?? looks, looks))
    .map((item) => (has(item, "used") ? "labelled" : has(item, "skip") ? "skipped" : "open"));
  const sample = items.slice(0, bestFront(states));
  const inclusionOf = (item: SampledItem): number => inclusionProbability(item, items[sample.length] ?? nextInLine);

  const verdicts = items.flatMap(({ given }, position) =>
    given.map(({ use }) => ({ state: use === "used" && position >= sample.length ? "surplus" : use })),
  );
  return {
    byPair: new Map(
      sample.filter((item) => has(item, "used")).map((item) => [item.pairId, decode(item, inclusionOf(item))]),
    ),
    skipped: new Map(sample.filter((item) => !has(item, "used")).map((item) => [item.pairId, inclusionOf(item)])),
    repeats: items.flatMap(repeatsOf),
    planned: items.length,
    earlyLook,
    masked: items.filter(({ masked }) => masked).length,
    tallies: [tally("verdicts", "Reviewers' verdicts", VERDICT_USES, verdicts)],
  };
}
