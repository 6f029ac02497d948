import type { ShadowDefinition } from "@/lib/contracts/shadow-definition";
import { criticalValue } from "@/lib/stats/distributions";
import { MIN_LABELS } from "@/lib/stats/preference";
import { powerAt, sampleFor, type Signal } from "@/lib/stats/sample-size";
import type { Sizing } from "./planning";

/** With one value a unit, the p95 has no interval below this many. */
const PAIRS_FOR_P95 = 150;

/** The share of second reviews that are expected to disagree, and so to need a third. */
const DISAGREEMENT = 0.3;

/** In labels. It counts on no ties and no help from a judge, both of which only narrow the interval. */
export function sizeReview({ plan, policy }: ShadowDefinition): Sizing | null {
  const [expected, bound] = [plan.expectedPreference ?? 0, policy.preferenceLowerBound];
  if (expected <= bound) return null;
  const sd = Math.sqrt(expected * (1 - expected));
  const signal: Signal = { effect: expected - bound, underNull: sd, underEffect: sd };
  return {
    needed: Math.max(MIN_LABELS, Math.ceil(sampleFor(signal, plan.alpha, plan.power))),
    powerAt: (labels) => (labels < MIN_LABELS ? 0 : powerAt(signal, plan.alpha, labels)),
  };
}

/** The fewest pairs on which each declared boundary could pass at all. */
export function leastPairs({
  plan,
  policy,
}: ShadowDefinition): Partial<Record<keyof ShadowDefinition["policy"], number>> {
  const { maxErrorRate, maxP95LatencyIncrease } = policy;
  return {
    preferenceLowerBound: MIN_LABELS,
    // Even with no failure at all, the exact upper limit is 1 − (α/2)^(1/n).
    ...(maxErrorRate !== undefined && {
      maxErrorRate: Math.ceil(Math.log(plan.alpha / 2) / Math.log1p(-maxErrorRate)),
    }),
    ...(maxP95LatencyIncrease !== undefined && {
      maxP95LatencyIncrease: Math.ceil(PAIRS_FOR_P95 * (criticalValue(plan.alpha) / criticalValue(0.05)) ** 2),
    }),
  };
}

/** Infinite when every pair gets an imported label and the plan does not say how many there are. */
export function plannedLabels({ review, plan }: ShadowDefinition): number {
  return Math.min(review.source === "queue" ? review.labels : Infinity, plan.pairs ?? Infinity);
}

export function expectedVerdicts(definition: ShadowDefinition): number {
  const { review } = definition;
  return Math.round(plannedLabels(definition) * (1 + review.secondReviewShare * (1 + DISAGREEMENT)));
}
