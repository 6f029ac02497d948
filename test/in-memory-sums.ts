import { sum } from "@/lib/stats/arithmetic";

/** A plain version of the sums that the analysis takes in SQL. */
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
