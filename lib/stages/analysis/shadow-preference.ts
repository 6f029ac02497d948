import type { Preference } from "@/lib/contracts/shadow-record";
import type { PairState } from "@/lib/rules/answers";
import { viewOfJudge } from "@/lib/rules/verdicts";
import { sum } from "@/lib/stats/arithmetic";
import { estimatePreference, lengthPredictor, type PreferenceEstimate, type ScoredPair } from "@/lib/stats/preference";
import type { PopulationPair } from "../lifecycle/population";
import type { HumanLabel } from "./shadow-labels";

/** `unknownAt` is the inclusion probability of a pair that was sampled, and whose score is not known. */
export type LabelledPair = PopulationPair & { label?: HumanLabel; unknownAt?: number };

/** The slope expected of the judges together, before any label is seen. */
const JUDGE_PRIOR = 0.7;
const MOST_UNKNOWN = 0.2;

export const SCORE_BY_RULE: Partial<Record<PairState, number>> = {
  candidate_failed: 0,
  identical: 0.5,
  both_failed: 0.5,
  production_failed: 1,
};

/** With the last, for length, expected to say nothing. */
export function priorFor(judges: number): number[] {
  return [...Array<number>(judges).fill(JUDGE_PRIOR / judges), 0];
}

export function toScored(pair: LabelledPair, judges: string[]): ScoredPair {
  const { unit: thread, weight } = pair;
  const score = SCORE_BY_RULE[pair.state];
  if (score !== undefined) return { thread, weight, kind: "fixed", score };
  if (pair.state !== "reviewable") return { thread, weight, kind: "unknown" };

  const judged = judges.map((key) => viewOfJudge(pair.judgments, key).score);
  const predictors = [...judged, lengthPredictor(pair.candidateLength, pair.productionLength)];
  const label = pair.unknownAt ? { score: null, inclusion: pair.unknownAt } : pair.label;
  return { thread, weight, kind: "reviewable", predictors, label };
}

export function labelsIn(pairs: LabelledPair[]): number {
  return pairs.filter(({ label }) => label).length;
}

/** Where rules settle nearly every pair, too few labels for a regression need not stand in the way: the rest is bounded. */
function withoutRegression(pairs: ScoredPair[], z: number): PreferenceEstimate {
  const bounded = pairs.map(({ thread, weight, ...pair }): ScoredPair => {
    const score = pair.kind === "fixed" ? pair.score : pair.kind === "reviewable" ? (pair.label?.score ?? null) : null;
    if (score === null) return { thread, weight, kind: "unknown" };
    return { thread, weight, kind: "reviewable", predictors: [], label: { score, inclusion: 1 } };
  });
  const unknownShare =
    sum(bounded, ({ kind, weight }) => (kind === "unknown" ? weight : 0)) / sum(pairs, ({ weight }) => weight);
  return unknownShare <= MOST_UNKNOWN ? estimatePreference(bounded, [], z) : { status: "insufficient_data" };
}

export function preferenceOf(pairs: LabelledPair[], judges: string[], alpha: number, z: number): Preference {
  const scored = pairs.map((pair) => toScored(pair, judges));
  const regressed = estimatePreference(scored, priorFor(judges.length), z);
  const result = regressed.status === "estimated" ? regressed : withoutRegression(scored, z);
  const labels = labelsIn(pairs);
  return result.status === "estimated" ? { ...result, labels, confidence: 1 - alpha } : { ...result, labels };
}
