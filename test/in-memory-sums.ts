import { sum } from "@/lib/stats/arithmetic";
import { compareAdjusted, cupedSlope } from "@/lib/stats/covariates";

/** Plain versions of the sums that the analysis takes in SQL. */
export function ratioSums(y, d = y.map(() => 1)) {
  const [units, sumY, sumD] = [y.length, sum(y, Number), sum(d, Number)];
  const residuals = y.map((value, i) => ((units - 1) * (value - (sumY / sumD) * d[i])) / (sumD - d[i]));
  return {
    units,
    unitsWithData: d.filter((value) => value > 0).length,
    unitsBelowZero: d.filter((value) => value < 0).length,
    sumY,
    sumD,
    sumD2: sum(d, (value) => value ** 2),
    sumE2: sum(residuals, (e) => e ** 2),
    sumE3: sum(residuals, (e) => e ** 3),
  };
}

/** The smallest value that at least this share of the values do not exceed. */
export const percentile = (values, quantile) =>
  values.toSorted((first, second) => first - second)[Math.ceil(quantile * values.length) - 1];

/** Each arm's values, capped at a quantile of all of them together. */
export function capped(arms, quantile) {
  const cap = percentile(arms.flat(), quantile);
  return { cap, arms: arms.map((values) => values.map((value) => Math.min(value, cap))) };
}

function covariateSums({ y, x }) {
  const [meanY, meanX] = [y, x].map((values) => sum(values, Number) / values.length);
  return {
    units: y.length,
    meanY,
    sumXX: sum(x, (value) => (value - meanX) ** 2),
    sumXY: sum(x.keys(), (i) => (x[i] - meanX) * (y[i] - meanY)),
    sumYY: sum(y, (value) => (value - meanY) ** 2),
  };
}

/** Each arm is `{ y, x }`: the units' outcomes, and their covariates. */
export function compareWithCuped(variant, control, z) {
  const slope = cupedSlope([variant, control].map(covariateSums));
  const adjusted = ({ y, x }) => ratioSums(y.map((value, i) => value - slope * x[i]));
  return { slope, ...compareAdjusted(adjusted(variant), adjusted(control), covariateSums(control), slope, z) };
}
