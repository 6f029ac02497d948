// The intervals of a first course in statistics, at 95%. Docket uses none of them.
import { sum } from "@/lib/stats/arithmetic";
import { criticalValue, studentCritical } from "@/lib/stats/distributions";
import { compareQuantiles } from "@/lib/stats/quantiles";
import { percentiles } from "./samples";

export const Z = criticalValue(0.05);

export const around = (estimate, reach) => ({ estimate, lower: estimate - reach, upper: estimate + reach });
export const meanOf = (values) => sum(values, Number) / values.length;

function varianceOfMean(values) {
  const mean = meanOf(values);
  return sum(values, (value) => (value - mean) ** 2) / (values.length * (values.length - 1));
}

export const normalMean = (values) => around(meanOf(values), Z * Math.sqrt(varianceOfMean(values)));

export function wald(variant, control) {
  const rate = ({ events, units }) => events / units;
  const variance = (arm) => (rate(arm) * (1 - rate(arm))) / arm.units;
  return around(rate(variant) - rate(control), Z * Math.sqrt(variance(variant) + variance(control)));
}

export function welch(variant, control) {
  const [v1, v0] = [variant, control].map(varianceOfMean);
  const degreesOfFreedom = (v1 + v0) ** 2 / (v1 ** 2 / (variant.length - 1) + v0 ** 2 / (control.length - 1));
  return around(meanOf(variant) - meanOf(control), studentCritical(Z, degreesOfFreedom) * Math.sqrt(v1 + v0));
}

/** An absolute effect over the control's value, as if that were known exactly. */
export const dividedBy = (base, { estimate, upper }) => around(estimate / base, (upper - estimate) / base);

/** The delta method for Σy/Σd, with every request independent. */
export function normalRatio(y, d) {
  const ratio = meanOf(y) / meanOf(d);
  const residuals = y.map((value, i) => value - ratio * d[i]);
  return around(ratio, (Z * Math.sqrt(varianceOfMean(residuals))) / meanOf(d));
}

/** From order statistics, with every request independent. */
export function quantileLift(variant, control, quantile) {
  const limitsOf = (values) => {
    const reach = Z * Math.sqrt((quantile * (1 - quantile)) / values.length);
    const at = percentiles(values);
    return { estimate: at(quantile), lower: at(quantile - reach), upper: at(quantile + reach) };
  };
  return compareQuantiles(limitsOf(variant), limitsOf(control)).lift;
}
