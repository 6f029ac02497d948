import type { Interval, Unsupported } from "@/lib/contracts/primitives";
import { type Comparison, MIN_UNITS, type OrUnsupported } from "./comparison";
import { exactLimits, skewedCritical } from "./distributions";

/**
 * One arm's sums over units with numerator y and denominator d. A mean is the ratio with d = 1.
 * With m = Σy/Σd, a unit's jackknife residual is e = (n − 1)(y − m·d)/(Σd − d).
 */
export type RatioSums = {
  units: number;
  unitsWithData: number;
  unitsBelowZero: number;
  sumY: number;
  sumD: number;
  sumD2: number;
  sumE2: number;
  sumE3: number;
};

type Arm = { value: number; variance: number; degreesOfFreedom: number };

function armOf({ units, sumY, sumD, sumD2, sumE2 }: RatioSums): Arm {
  const value = sumY / sumD;
  const variance = sumE2 / (units * (units - 1));
  return {
    value,
    // Identical values leave residuals of rounding error, which are no variation.
    variance: variance > (value * 1e-12) ** 2 ? variance : 0,
    degreesOfFreedom: Math.max(1, Math.min(units - 1, sumD ** 2 / sumD2 - 1)),
  };
}

function whyUnsupported(...arms: RatioSums[]): Unsupported | null {
  if (arms.some((arm) => arm.unitsBelowZero > 0)) return "invalid_data";
  return arms.some((arm) => arm.units < MIN_UNITS || arm.unitsWithData < 2) ? "insufficient_data" : null;
}

/** The estimate that a lift is relative to, with its variance and its covariance with the control's value. */
type LiftBase = { value: number; variance: number; covariance: number };

/** Welch's interval with a skewness guard, and Fieller's for the lift, by default over the control's value. */
export function compareRatios(variantSums: RatioSums, controlSums: RatioSums, z: number, over?: LiftBase): Comparison {
  const unsupported = whyUnsupported(variantSums, controlSums);
  if (unsupported) return { status: unsupported };

  const [variant, control] = [armOf(variantSums), armOf(controlSums)];
  const variance = variant.variance + control.variance;
  if (variance === 0) return { status: "no_variation" };

  const [n1, n0] = [variantSums.units, controlSums.units];
  const pooledSkew =
    (variantSums.sumE3 + controlSums.sumE3) / (n1 + n0) / ((variantSums.sumE2 + controlSums.sumE2) / (n1 + n0)) ** 1.5;
  const skew = (pooledSkew * (1 / n1 ** 2 - 1 / n0 ** 2)) / (1 / n1 + 1 / n0) ** 1.5;
  if (Math.abs(skew) > 1) return { status: "too_skewed" };

  const degreesOfFreedom =
    variance ** 2 /
    (variant.variance ** 2 / variant.degreesOfFreedom + control.variance ** 2 / control.degreesOfFreedom);
  const below = skewedCritical(z, degreesOfFreedom, -skew);
  const above = skewedCritical(z, degreesOfFreedom, skew);
  const estimate = variant.value - control.value;

  const base = over ?? { ...control, covariance: control.variance };
  const liftLimit = (critical: number, sign: 1 | -1): number => {
    const a = base.value ** 2 - critical ** 2 * base.variance;
    const b = estimate * base.value + critical ** 2 * base.covariance;
    return (b + sign * Math.sqrt(b ** 2 - a * (estimate ** 2 - critical ** 2 * variance))) / a;
  };
  const baseIsClearOfZero = base.value > Math.max(below, above) * Math.sqrt(base.variance);

  return {
    status: "estimated",
    controlValue: control.value,
    variantValue: variant.value,
    effect: { estimate, lower: estimate - below * Math.sqrt(variance), upper: estimate + above * Math.sqrt(variance) },
    lift: baseIsClearOfZero
      ? { estimate: estimate / base.value, lower: liftLimit(below, -1), upper: liftLimit(above, 1) }
      : null,
  };
}

/** A sample that lacks the few costliest units looks both cheap and symmetric, so this much skew is always added. */
const UNSEEN_SKEW = 2;

/** One ratio by itself, such as candidate cost over production cost on the same requests. */
export function estimateRatio(sums: RatioSums, z: number): OrUnsupported<Interval> {
  const unsupported = whyUnsupported(sums);
  if (unsupported) return { status: unsupported };

  const { value, variance, degreesOfFreedom } = armOf(sums);
  // A fixed price per request makes the ratio exact.
  const skew = variance === 0 ? 0 : sums.sumE3 / sums.sumE2 ** 1.5;
  const reach = (towards: number): number => skewedCritical(z, degreesOfFreedom, towards) * Math.sqrt(variance);
  const upper = value + reach(skew + UNSEEN_SKEW / Math.sqrt(degreesOfFreedom));
  return { status: "estimated", estimate: value, lower: value - reach(-skew), upper };
}

/**
 * A rate of clustered events: Clopper–Pearson on the effective number of trials, after Korn and Graubard. A sample that
 * lacks the worst bursts understates the clustering too, so the upper limit allows for one more, after Fay and Feuer.
 */
export function estimateRate(sums: RatioSums, trials: number, z: number): OrUnsupported<Interval> {
  if (sums.unitsWithData < 2) return { status: "insufficient_data" };
  const { value, variance } = armOf(sums);
  const units = sums.sumD ** 2 / sums.sumD2;
  // With no variation to measure the clustering by, only whole units count as independent.
  const effective = variance > 0 ? Math.min(trials, (value * (1 - value)) / variance) : units;
  const limits = exactLimits(value * effective, effective, z);
  if (effective <= units) return { status: "estimated", estimate: value, ...limits };

  // Its size is the geometric mean of the bursts that were seen and of a whole unit.
  const burst = 1 / Math.sqrt(effective * units);
  const rate = value + burst * (1 - value);
  const size = (rate * (1 - rate)) / ((value * (1 - value)) / effective + burst ** 2);
  const upper = Math.max(limits.upper, exactLimits(rate * size - 1, size - 1, z).upper);
  return { status: "estimated", estimate: value, lower: limits.lower, upper };
}
