import type { AbDefinition } from "@/lib/contracts/ab-definition";
import { criticalValue } from "@/lib/stats/distributions";
import { sequenceBoundary, spendingBoundaries } from "@/lib/stats/sequential";
import { longestWindowMs, msOf } from "./planning";

/** A look takes the units first exposed by `cutoff`, and the events received by `receivedBy`. */
export type Look = {
  number: number;
  cutoff: Date;
  receivedBy: Date;
  occasion: "interim" | "last" | "stopped" | "aborted";
};

/** Events are stamped before they are committed, so a look leaves the last of them this long to land. */
const SETTLING_MS = 30_000;

export function dueAt({ receivedBy }: Look): Date {
  return new Date(receivedBy.getTime() + SETTLING_MS);
}

/** How long after a cutoff every window has closed and every event may have arrived. */
export function waitMs(definition: AbDefinition): number {
  return longestWindowMs(definition) + msOf(definition.plan.lateness);
}

/** The number of units at each look. A plan with a duration counts none. */
export function lookTargets({ plan: { units, looks = 1, duration } }: AbDefinition): number[] {
  if (!units || duration) return [];
  return Array.from({ length: looks }, (_, index) => Math.ceil((units * (index + 1)) / looks));
}

/**
 * The looks of a live version, as far as its traffic has fixed them. `ripeAt` holds, for each target that has been
 * reached, the moment at which that many units had been received and had waited out `waitMs`. Nothing that arrives
 * after such a moment can move it, so it does not matter when the worker runs, and outcomes play no part.
 */
export function scheduleLooks(definition: AbDefinition, launchedAt: Date, ripeAt: Date[]): Look[] {
  const { duration, minimumRuntime } = definition.plan;
  const wait = waitMs(definition);
  const times = ripeAt.map(Number);
  const full = duration ? 0 : times[lookTargets(definition).length - 1];
  const earliestEnd = launchedAt.getTime() + msOf(duration ?? minimumRuntime) + wait;

  // Targets that one burst of traffic passes together make one look.
  const interim = [...new Set(times)].filter((time) => time !== full);
  return [...interim, ...(full === undefined ? [] : [Math.max(full, earliestEnd)])].map((time, index) => ({
    number: index + 1,
    cutoff: new Date(time - wait),
    receivedBy: new Date(time),
    occasion: index < interim.length ? "interim" : "last",
  }));
}

/** The critical value of each look, by the registered stopping rule. Only a plan's last look spends all of α. */
export function boundariesOf(
  { plan }: AbDefinition,
  information: number[],
  alpha: number,
  endsPlan: boolean,
): number[] {
  if (plan.stopping === "confidence_sequence") return information.map((share) => sequenceBoundary(share, alpha));
  return information.length === 1 && endsPlan
    ? [criticalValue(alpha)]
    : spendingBoundaries(information, alpha, endsPlan);
}
