// What the analysis does in SQL between the rows and lib/stats, for samples that are held in memory.
import { sum } from "@/lib/stats/arithmetic";
import { compareQuantiles, rankHalfWidth } from "@/lib/stats/quantiles";

export const totalOf = (values) => sum(values, Number);

/** Sorts once, for many quantiles. */
export function percentiles(values) {
  const sorted = Float64Array.from(values).sort();
  return (quantile) => sorted[Math.ceil(quantile * sorted.length) - 1];
}

/** `units` holds each unit's values. */
function quantileInterval(units, quantile, z) {
  const values = units.flat();
  const at = percentiles(values);
  const tails = units.map((unit) => ({ m: unit.length, a: sum(unit, (value) => Number(value > at(quantile))) }));
  const sumA = sum(tails, ({ a }) => a);
  const sums = {
    units: units.length,
    values: values.length,
    sumA,
    sumA2: sum(tails, ({ a }) => a ** 2),
    sumResidual2: sum(tails, ({ a, m }) => ((a - (m * sumA) / values.length) / (values.length - m)) ** 2),
  };
  const width = rankHalfWidth(sums, quantile, z);
  return width && { estimate: at(quantile), lower: at(quantile - width), upper: at(quantile + width) };
}

export function quantileLift(variant, control, quantile, z) {
  return compareQuantiles(quantileInterval(variant, quantile, z), quantileInterval(control, quantile, z)).lift;
}
