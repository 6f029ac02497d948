import type { AbDefinition } from "@/lib/contracts/ab-definition";
import type { AbortReading } from "@/lib/contracts/ab-record";
import type { Health } from "@/lib/contracts/health";
import { eventsOf } from "@/lib/contracts/metric";
import { durationMs } from "@/lib/contracts/primitives";
import { clamp, sum } from "@/lib/stats/arithmetic";
import { dueAt, type Look, lookTargets, waitMs } from "./looks";
import { msOf, plannedShares } from "./planning";
import { eligibleUnits, type ExposureCounts } from "./quality/ab-counts";
import { checkExposures } from "./quality/exposures";

/** What the worker measures of a running version each minute. */
export type Vitals = {
  counts: ExposureCounts;
  unitsInLastDay: number;
  events: { event: string; lastAt: Date | null }[];
  aborts: AbortReading[];
  schedule: Look[];
  looksTaken: number;
};

function expectedEnd(definition: AbDefinition, launchedAt: Date, vitals: Vitals, now: Date): Date | null {
  const last = vitals.schedule.find(({ occasion }) => occasion === "last");
  if (last) return dueAt(last);

  const { units = 0, minimumRuntime } = definition.plan;
  const pace = vitals.unitsInLastDay / Math.min(durationMs("1d"), now.getTime() - launchedAt.getTime());
  const fullAt = now.getTime() + (units - eligibleUnits(vitals.counts)) / pace;
  const end = new Date(Math.max(fullAt, launchedAt.getTime() + msOf(minimumRuntime)) + waitMs(definition));
  return Number.isFinite(end.getTime()) ? end : null;
}

/** Leaves out each arm's incidents, which would show an effect before a look. */
export function healthOf(
  definition: AbDefinition,
  launchedAt: Date,
  vitals: Vitals,
  now: Date,
): Omit<Health, "rampWaitsFor"> {
  const { variants, metrics, plan } = definition;
  const { counts, schedule, looksTaken } = vitals;
  const guards = metrics.filter(({ role, abort }) => role === "guardrail" || abort).flatMap(eventsOf);
  const next = schedule[looksTaken];
  const target = lookTargets(definition).find((units) => units > sum(counts.units, Number));

  return {
    checkedAt: now.toISOString(),
    arms: variants.map(({ key }, arm) => ({
      variant: key,
      units: counts.units[arm]!,
      plannedShare: plannedShares(definition)[arm]!,
    })),
    checks: checkExposures(definition, counts),
    events: vitals.events.map(({ event, lastAt }) => ({
      event,
      isGuard: guards.includes(event),
      lastAt: lastAt?.toISOString() ?? null,
      isFresh: lastAt !== null && now.getTime() - lastAt.getTime() <= msOf(plan.lateness),
    })),
    aborts: vitals.aborts.map(({ metric, variant, logEvidence, logThreshold }) => ({
      metric,
      variant,
      progress: clamp(logEvidence / logThreshold, 0, 1),
    })),
    nextLook: {
      number: looksTaken + 1,
      units: next ? null : (target ?? null),
      cutoff: next?.cutoff.toISOString() ?? null,
      dueAt: next ? dueAt(next).toISOString() : null,
    },
    expectedEndAt: expectedEnd(definition, launchedAt, vitals, now)?.toISOString() ?? null,
  };
}
