import { sum } from "./arithmetic";
import type { Comparison } from "./comparison";
import { compareRatios, type RatioSums } from "./ratios";

/** One arm's outcome y and pre-exposure covariate x. The products are of values centred within the arm. */
export type CovariateSums = { units: number; meanY: number; sumXX: number; sumXY: number; sumYY: number };

/** CUPED's θ: the slope of y on x within the arms. */
export function cupedSlope(arms: CovariateSums[]): number {
  const spread = sum(arms, ({ sumXX }) => sumXX);
  return spread > 0 ? sum(arms, ({ sumXY }) => sumXY) / spread : 0;
}

/** CUPED, from each arm's sums of y − θx. The lift stays relative to the control's unadjusted mean. */
export function compareAdjusted(
  variant: RatioSums,
  control: RatioSums,
  { units, meanY, sumXY, sumYY }: CovariateSums,
  slope: number,
  z: number,
): Comparison {
  const perMean = units * (units - 1);
  const base = { value: meanY, variance: sumYY / perMean, covariance: (sumYY - slope * sumXY) / perMean };
  return compareRatios(variant, control, z, base);
}

/** A unit's own value, and the same before its first exposure where it has one. */
export type BeforeAndAfter = { value: number; before: number | null };

/**
 * Too few units cannot estimate a slope, so each is set against its own past. Taking off only the distance from the
 * average past gives the same difference between arms, and keeps the values on the metric's scale.
 */
export function lessPrePeriod(arms: BeforeAndAfter[][]): number[][] {
  const known = arms.flat().flatMap(({ before }) => before ?? []);
  const usual = sum(known, Number) / (known.length || 1);
  return arms.map((units) => units.map(({ value, before }) => value - ((before ?? usual) - usual)));
}
