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

/** A sampled pair: `row` is its place among all pairs, and d is the share of traffic that it stands for. */
type Observation = { row: number; x: number[]; y: number | null; d: number; inclusion: number };

type Solution = { mean: number; threads: number; se: number; skew: number };

/** The intercept comes first in `beta`. */
function predict(beta: number[], predictors: number[]): number {
  return predictors.reduce((total, value, index) => total + value * beta[index + 1]!, beta[0]!);
}

/** Ridge regression towards `prior`, with leave-one-out residuals. The intercept is not penalised. */
function fit(
  observations: Observation[],
  prior: number[],
  scale: number,
  unknownScore: number,
): { beta: number[]; residuals: number[] } {
  const design = new Matrix(observations.map(({ x }) => [1, ...x]));
  const weighted = design.transpose().mulRowVector(observations.map(({ d }) => d * scale));
  const covariance = inverse(weighted.mmul(design).add(Matrix.diag([0, ...prior.map(() => 1)])));
  const moments = weighted.mmul(Matrix.columnVector(observations.map(({ y }) => y ?? unknownScore)));
  const beta = covariance.mmul(moments.add(Matrix.columnVector([0, ...prior]))).getColumn(0);
  const projected = design.mmul(covariance);
  const residuals = observations.map(
    ({ x, y, d }, row) =>
      ((y ?? unknownScore) - predict(beta, x)) / (1 - d * scale * predict(projected.getRow(row), x)),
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
  const observations: Observation[] = [];
  pairs.forEach((pair, row) => {
    if (pair.kind !== "reviewable" || !pair.label) return;
    const { score, inclusion } = pair.label;
    observations.push({ row, x: pair.predictors, y: score, d: pair.weight / totalWeight / inclusion, inclusion });
  });
  const sumD = sum(observations, ({ d }) => d);
  const effectiveLabels = sumD ** 2 / sum(observations, ({ d }) => d ** 2);
  const known = observations.filter(({ y }) => y !== null);
  const labelledThreads = new Set(known.map(({ row }) => pairs[row]!.thread)).size;
  if (known.length < MIN_LABELS || labelledThreads < MIN_THREADS || effectiveLabels < MIN_EFFECTIVE_LABELS) {
    return { status: "insufficient_data" };
  }

  // How far one more surprising label would move the estimate; it covers judge errors not yet seen.
  const step = sum(observations, ({ d, inclusion }) => d ** 2 * (1 - inclusion)) / sumD;
  const leastReach = -step * Math.log(upperTail(z));

  const withUnknownsAt = (unknownScore: 0 | 1): Solution => {
    const { beta, residuals } = fit(observations, prior, effectiveLabels / sumD, unknownScore);
    const scores = pairs.map((pair) => {
      if (pair.kind === "reviewable") return predict(beta, pair.predictors);
      return pair.kind === "fixed" ? pair.score : unknownScore;
    });
    const mean = pairs.reduce((total, { weight }, row) => total + weight * scores[row]!, 0) / totalWeight;

    const shares = pairs.map(({ weight }, row) => (weight / totalWeight) * (scores[row]! - mean));
    observations.forEach(({ row, d }, index) => (shares[row]! += d * residuals[index]!));
    const byThread = new Map<string, number>();
    pairs.forEach(({ thread }, row) => byThread.set(thread, (byThread.get(thread) ?? 0) + shares[row]!));

    const influence = [...byThread.values()];
    const threads = influence.length;
    const se = Math.sqrt((threads / (threads - 1)) * influence.reduce((total, s) => total + s * s, 0) + step ** 2 / 2);
    const skew = se > 0 ? influence.reduce((total, s) => total + s * s * s, 0) / se ** 3 : 0;
    return { mean, threads, se, skew };
  };
  // A few long threads carry most of the variance, so unequal threads count for fewer (Kish).
  const lengths = new Map<string, number>();
  for (const { thread } of pairs) lengths.set(thread, (lengths.get(thread) ?? 0) + 1);
  const effectiveThreads = pairs.length ** 2 / sum(lengths.values(), (length) => length ** 2);
  const degreesOfFreedom = Math.max(1, Math.min(effectiveLabels - prior.length - 1, effectiveThreads - 1));
  const limitOf = ({ mean, threads, se, skew }: Solution, side: -1 | 1): number => {
    // Even when every pair is labelled, and all alike, a kind of thread that none of these is may exist.
    const unseenThreads = ((side < 0 ? mean : 1 - mean) * -Math.log(upperTail(z))) / threads;
    const reach = Math.max(skewedCritical(z, degreesOfFreedom, side * skew) * se, leastReach, unseenThreads);
    return clamp(mean + side * reach, 0, 1);
  };

  // Manski bounds: a pair whose score is unknown counts against whichever limit is being drawn.
  // An unknown label does so for all the pairs that it stands for.
  const hasUnknowns = known.length < observations.length || pairs.some(({ kind }) => kind === "unknown");
  const worst = withUnknownsAt(0);
  const best = hasUnknowns ? withUnknownsAt(1) : worst;
  const range: [number, number] = [clamp(worst.mean, 0, 1), clamp(best.mean, 0, 1)];
  return {
    status: "estimated",
    estimate: (range[0] + range[1]) / 2,
    range,
    lower: limitOf(worst, -1),
    upper: limitOf(best, 1),
    sums: { threads: worst.threads, effectiveLabels, se: worst.se, skew: worst.skew, step },
  };
}

/** Which answer is longer, squashed into (−½, ½). */
export function lengthPredictor(candidateLength: number, productionLength: number): number {
  return Math.tanh(Math.log((candidateLength + 1) / (productionLength + 1))) / 2;
}
