import logGamma from "@stdlib/math-base-special-gammaln";
import { sum } from "./arithmetic";

const PRIOR_UNITS = 100;

/** A correct split reaches this with probability under 0.001, however often it is tested. */
const LOG_THRESHOLD = Math.log(1000);

/** The log of the Dirichlet–multinomial e-process (Lindon and Malek) against the planned shares. */
export function logEvidenceOfMismatch(counts: number[], shares: number[]): number {
  const arms = sum(shares.entries(), ([arm, share]) => {
    const count = counts[arm] ?? 0;
    return logGamma(PRIOR_UNITS * share + count) - logGamma(PRIOR_UNITS * share) - count * Math.log(share);
  });
  return logGamma(PRIOR_UNITS) - logGamma(PRIOR_UNITS + sum(counts, Number)) + arms;
}

/** Odd enough to mention: a correct split gets this far with probability under 0.05. */
export function isSuspect(counts: number[], shares: number[]): boolean {
  return logEvidenceOfMismatch(counts, shares) >= Math.log(20);
}

/** `tests` raises the bar when the same question is asked of many days or segments. */
export function isMismatch(counts: number[], shares: number[], tests = 1): boolean {
  return logEvidenceOfMismatch(counts, shares) >= LOG_THRESHOLD + Math.log(tests);
}
