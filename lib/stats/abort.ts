import { sum } from "./arithmetic";

/** How many times worse than tolerated the treatment might be. The evidence is averaged over these. */
const HAZARD_RATIOS = [1.25, 1.5, 2, 4, 10];

/** The chance that a harmless test is ever aborted, however often its rules run. */
const FALSE_ABORTS = 0.05;

/** Units with an incident, each counted once. */
export type Incidents = { variant: number; control: number };

/**
 * The log of a mixture likelihood-ratio e-process on which arm each new incident falls in.
 * `share` is the treatment's planned share of the two arms, and `tolerated` the hazard ratio that is no harm yet.
 */
export function logEvidenceOfHarm({ variant, control }: Incidents, share: number, tolerated: number = 1): number {
  const p = (share * tolerated) / (share * tolerated + 1 - share);
  const logs = HAZARD_RATIOS.map((r) => variant * Math.log(r) - (variant + control) * Math.log(1 - p + p * r));
  const largest = Math.max(...logs);
  return largest + Math.log(sum(logs, (log) => Math.exp(log - largest)) / logs.length);
}

/** By Ville's inequality. `tests` is the number of abort rules times the number of treatments. */
export function logAbortThreshold(tests: number): number {
  return Math.log(tests / FALSE_ABORTS);
}
