/** A canary's total in some window, and what its tenants' baselines lead one to expect. */
export type GateReading = { observed: number; expected: number } & (
  { kind: "rate" } | { kind: "mean"; variance: number }
);

/** Baselines drift, so even a huge sample knows what to expect only to within this share. */
const BASELINE_ERROR = 0.05;
const LOWEST_THRESHOLD = 3;
const UNCALIBRATED_THRESHOLD = 5;

/** How many standard errors the total lies above `margin` times what was expected. */
export function gateScore(reading: GateReading, margin: number): number {
  const tolerated = margin * reading.expected;
  const noise = reading.kind === "rate" ? tolerated + 1 : reading.variance;
  return (reading.observed - tolerated) / Math.sqrt(noise + (BASELINE_ERROR * reading.expected) ** 2);
}

/** A conformal threshold, from each pretend canary's highest score of a day. The gates share `alpha` among them. */
export function gateThreshold(
  replayMaxima: number[],
  gates: number,
  alpha: number,
): { threshold: number; calibrated: boolean } {
  const rank = Math.floor(((replayMaxima.length + 1) * alpha) / gates + 1e-9);
  const score = replayMaxima.toSorted((first, second) => second - first)[rank - 1];
  return score === undefined
    ? { threshold: UNCALIBRATED_THRESHOLD, calibrated: false }
    : { threshold: Math.max(score, LOWEST_THRESHOLD), calibrated: true };
}
