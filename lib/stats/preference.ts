import { inverse, Matrix } from "ml-matrix";
import type { Interval } from "@/lib/contracts/primitives";
import type { OrUnsupported } from "./comparison";
import { clamp, sum } from "./arithmetic";
import { skewedCritical, upperTail } from "./distributions";

export const MIN_LABELS = 50;
const MIN_THREADS = 25;
const MIN_EFFECTIVE_LABELS = 30;

/** A human score (candidate win 1, tie ½, loss 0) and the probability that its pair was sampled. Null is unknown. */
export type Label = { score: number | null; inclusion: number };

export type ScoredPair = { thread: string; weight: number } & (
  { kind: "reviewable"; predictors: number[]; label?: Label } | { kind: "fixed"; score: number } | { kind: "unknown" }
);

export type PreferenceEstimate = OrUnsupported<
  Interval & { range: [number, number]; sums: Record<"threads" | "effectiveLabels" | "se" | "skew" | "step", number> }
>;

/** A reviewed pair: x includes the intercept, and d is the share of traffic that it stands for. */
type Observation = { thread: string; x: number[]; y: number | null; d: number; inclusion: number };

function dot(left: number[], right: number[]): number {
  return sum(left.entries(), ([index, value]) => value * right[index]!);
}

/** Ridge regression towards `prior`, with leave-one-out residuals. The intercept is not penalised. */
function fit(
  observations: Observation[],
  prior: number[],
  scale: number,
  unknownScore: number,
): { beta: number[]; residuals: number[] } {
  const design = new Matrix(observations.map(({ x }) => x));
  const weighted = design.transpose().mulRowVector(observations.map(({ d }) => d * scale));
  const covariance = inverse(weighted.mmul(design).add(Matrix.diag([0, ...prior.map(() => 1)])));
  const moments = weighted.mmul(Matrix.columnVector(observations.map(({ y }) => y ?? unknownScore)));
  const beta = covariance.mmul(moments.add(Matrix.columnVector([0, ...prior]))).getColumn(0);
  const projected = design.mmul(covariance);
  const residuals = observations.map(
    ({ x, y, d }, row) => ((y ?? unknownScore) - dot(x, beta)) / (1 - d * scale * dot(x, projected.getRow(row))),
  );
  return { beta, residuals };
}

/**
 * The traffic-weighted mean human score, by generalised regression (GREG): predict every pair's score, and let the
 * labels correct the prediction. A poor predictor widens the interval and does not bias it.
 * `prior` is the slope expected of each predictor before any label is seen.
 */
export function estimatePreference(pairs: ScoredPair[], prior: number[], z: number): PreferenceEstimate {
  const totalWeight = sum(pairs, ({ weight }) => weight);
  const observations = pairs.flatMap((pair): Observation[] => {
    if (pair.kind !== "reviewable" || !pair.label) return [];
    const { score, inclusion } = pair.label;
    const d = pair.weight / totalWeight / inclusion;
    return [{ thread: pair.thread, x: [1, ...pair.predictors], y: score, d, inclusion }];
  });
  const sumD = sum(observations, ({ d }) => d);
  const effectiveLabels = sumD ** 2 / sum(observations, ({ d }) => d ** 2);
  const known = observations.filter(({ y }) => y !== null);
  const labelledThreads = new Set(known.map(({ thread }) => thread)).size;
  if (known.length < MIN_LABELS || labelledThreads < MIN_THREADS || effectiveLabels < MIN_EFFECTIVE_LABELS) {
    return { status: "insufficient_data" };
  }

  // How far one more surprising label would move the estimate; it covers judge errors not yet seen.
  const step = sum(observations, ({ d, inclusion }) => d ** 2 * (1 - inclusion)) / sumD;
  const leastReach = -step * Math.log(upperTail(z));

  const withUnknownsAt = (
    unknownScore: 0 | 1,
  ): { limit: number; mean: number; threads: number; se: number; skew: number } => {
    const { beta, residuals } = fit(observations, prior, effectiveLabels / sumD, unknownScore);
    const scores = pairs.map((pair) => {
      if (pair.kind === "reviewable") return dot([1, ...pair.predictors], beta);
      return pair.kind === "fixed" ? pair.score : unknownScore;
    });
    const mean = sum(pairs.entries(), ([index, { weight }]) => weight * scores[index]!) / totalWeight;

    const influence = new Map<string, number>();
    const add = (thread: string, amount: number): void =>
      void influence.set(thread, (influence.get(thread) ?? 0) + amount);
    pairs.forEach(({ thread, weight }, index) => add(thread, (weight / totalWeight) * (scores[index]! - mean)));
    observations.forEach(({ thread, d }, index) => add(thread, d * residuals[index]!));

    const threads = influence.size;
    const se = Math.sqrt((threads / (threads - 1)) * sum(influence.values(), (s) => s ** 2) + step ** 2 / 2);
    const skew = se > 0 ? sum(influence.values(), (s) => s ** 3) / se ** 3 : 0;
    const degreesOfFreedom = Math.min(effectiveLabels - beta.length, threads - 1);
    const side = unknownScore === 0 ? -1 : 1;
    const reach = Math.max(skewedCritical(z, degreesOfFreedom, side * skew) * se, leastReach);
    return { limit: clamp(mean + side * reach, 0, 1), mean: clamp(mean, 0, 1), threads, se, skew };
  };

  // Manski bounds: a pair whose score is unknown counts against whichever limit is being drawn.
  // An unknown label does so for all the pairs that it stands for.
  const [worst, best] = [withUnknownsAt(0), withUnknownsAt(1)];
  return {
    status: "estimated",
    estimate: (worst.mean + best.mean) / 2,
    range: [worst.mean, best.mean],
    lower: worst.limit,
    upper: best.limit,
    sums: { threads: worst.threads, effectiveLabels, se: worst.se, skew: worst.skew, step },
  };
}

/** Which answer is longer, squashed into (−½, ½). */
export function lengthPredictor(candidateLength: number, productionLength: number): number {
  return Math.tanh(Math.log((candidateLength + 1) / (productionLength + 1))) / 2;
}
