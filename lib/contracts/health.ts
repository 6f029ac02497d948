import type { Check } from "./record-parts";

/** A running version as the worker last saw it. It is for operating, and holds no effect on any metric. */
export type Health = {
  checkedAt: string;
  arms: { variant: string; units: number; plannedShare: number }[];
  checks: Check[];
  /** `lastAt` is the latest time by which every arm had sent the event, and null while one never has. */
  events: { event: string; isGuard: boolean; lastAt: string | null; isFresh: boolean }[];
  /** `progress` runs from 0, no evidence of harm, to 1, at which the rule fires. */
  aborts: { metric: string; variant: string; progress: number }[];
  /** Its times are known once it has its units. */
  nextLook: { number: number; units: number | null; cutoff: string | null; dueAt: string | null };
  /** When the plan's last look is due, at the last day's pace. */
  expectedEndAt: string | null;
  /** Why the ramp has not moved on. Null when it has no further stage. */
  rampWaitsFor: string | null;
};

/** One event that was stored or rejected, without its value. */
export type Arrival = { what: string; at: string; rejection: string | null };

export type LiveView = {
  /** Where applications reach this Docket. */
  url: string;
  stage: number;
  /** Null until the worker has first looked. */
  health: Health | null;
  /** The worker has missed several rounds, so abort rules are not running. */
  isUnwatched: boolean;
  arrivals: Arrival[];
};
