import betaQuantile from "@stdlib/stats-base-dists-beta-quantile";
import normalCdf from "@stdlib/stats-base-dists-normal-cdf";
import normalQuantile from "@stdlib/stats-base-dists-normal-quantile";
import tQuantile from "@stdlib/stats-base-dists-t-quantile";
import { clamp } from "./arithmetic";

export function probit(probability: number): number {
  // The library works from 2p − 1, which loses the far tail that early looks need. One Newton step restores it.
  const x = normalQuantile(probability, 0, 1);
  const density = Math.exp(-(x ** 2) / 2) / Math.sqrt(2 * Math.PI);
  return density > 0 ? x - (normalCdf(x, 0, 1) - probability) / density : x;
}

/** The critical value of a two-sided test. */
export function criticalValue(alpha: number): number {
  return -probit(alpha / 2);
}

export function upperTail(z: number): number {
  return normalCdf(-z, 0, 1);
}

/** The Student quantile that leaves the same tail as the normal quantile `z`. */
export function studentCritical(z: number, degreesOfFreedom: number): number {
  return -tQuantile(upperTail(z), degreesOfFreedom);
}

/** Student's critical value, widened by a Cornish–Fisher term on the side that the skew points to. */
export function skewedCritical(z: number, degreesOfFreedom: number, skew: number): number {
  const k = clamp(skew, 0, 0.6);
  return studentCritical(z, degreesOfFreedom) + (k * (2 * z ** 2 + 1)) / 6 + (5 * k ** 2 * z * (4 * z ** 2 - 1)) / 36;
}

/** Clopper–Pearson limits. The counts may be fractional, as effective sample sizes are. */
export function exactLimits(events: number, trials: number, z: number): { lower: number; upper: number } {
  const tail = upperTail(z);
  return {
    lower: events <= 0 ? 0 : betaQuantile(tail, events, trials - events + 1),
    upper: events >= trials ? 1 : betaQuantile(1 - tail, events + 1, trials - events),
  };
}
