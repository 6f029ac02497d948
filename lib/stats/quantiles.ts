import type { Interval } from "@/lib/contracts/primitives";
import { type Comparison, MIN_UNITS } from "./comparison";
import { studentCritical } from "./distributions";

/**
 * One arm's sums over units, each with m of the arm's M values, a of them above the quantile.
 * `sumResidual2` is Σ((a − m·Σa/M)/(M − m))².
 */
export type TailSums = { units: number; values: number; sumA: number; sumA2: number; sumResidual2: number };

const MIN_TAIL_UNITS = 5;

/** Woodruff's half-width: the limits are the quantiles this far below and above. Null when the tail is too thin. */
export function rankHalfWidth(sums: TailSums, quantile: number, z: number): number | null {
  const tailUnits = sums.sumA ** 2 / sums.sumA2;
  if (sums.units < MIN_UNITS || !(tailUnits >= MIN_TAIL_UNITS)) return null;

  const clustered = ((sums.units - 1) / sums.units) * sums.sumResidual2;
  const independent = (quantile * (1 - quantile)) / sums.values;
  const halfWidth = studentCritical(z, tailUnits - 1) * Math.sqrt(Math.max(clustered, independent));
  return halfWidth < Math.min(quantile, 1 - quantile) ? halfWidth : null;
}

/** The difference of two estimates from their own limits (MOVER, Zou and Donner). */
export function difference(variant: Interval, control: Interval): Interval {
  const estimate = variant.estimate - control.estimate;
  return {
    estimate,
    lower: estimate - Math.hypot(variant.estimate - variant.lower, control.upper - control.estimate),
    upper: estimate + Math.hypot(variant.upper - variant.estimate, control.estimate - control.lower),
  };
}

function mapInterval({ estimate, lower, upper }: Interval, transform: (value: number) => number): Interval {
  return { estimate: transform(estimate), lower: transform(lower), upper: transform(upper) };
}

export function compareQuantiles(variant: Interval | null, control: Interval | null): Comparison {
  if (!variant || !control) return { status: "insufficient_data" };
  const isPositive = variant.lower > 0 && control.lower > 0;
  return {
    status: "estimated",
    controlValue: control.estimate,
    variantValue: variant.estimate,
    effect: difference(variant, control),
    lift: isPositive
      ? mapInterval(difference(mapInterval(variant, Math.log), mapInterval(control, Math.log)), Math.expm1)
      : null,
  };
}
