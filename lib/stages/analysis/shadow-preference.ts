import type { Preference } from "@/lib/contracts/shadow-record";
import type { PairState } from "@/lib/rules/answers";
import { viewOfJudge } from "@/lib/rules/verdicts";
import { estimatePreference, lengthPredictor, type ScoredPair } from "@/lib/stats/preference";
import type { PopulationPair } from "../lifecycle/population";
import type { HumanLabel } from "./shadow-labels";

/** `skippedAt` is the inclusion probability of a pair that was sampled, and only ever skipped. */
export type LabelledPair = PopulationPair & { label?: HumanLabel; skippedAt?: number };

/** The slope expected of the judges together, before any label is seen. */
const JUDGE_PRIOR = 0.7;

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
  const label = pair.skippedAt ? { score: null, inclusion: pair.skippedAt } : pair.label;
  return { thread, weight, kind: "reviewable", predictors, label };
}

export function labelsIn(pairs: LabelledPair[]): number {
  return pairs.filter(({ label }) => label).length;
}

export function preferenceOf(pairs: LabelledPair[], judges: string[], alpha: number, z: number): Preference {
  const result = estimatePreference(
    pairs.map((pair) => toScored(pair, judges)),
    priorFor(judges.length),
    z,
  );
  const labels = labelsIn(pairs);
  return result.status === "estimated" ? { ...result, labels, confidence: 1 - alpha } : { ...result, labels };
}
