import type { AbDefinition } from "@/lib/contracts/ab-definition";
import { eventsOf } from "@/lib/contracts/metric";
import { formatList, plural } from "@/lib/contracts/wording";
import { sum } from "@/lib/stats/arithmetic";
import { type AbCounts, byDay, type CheckResult } from "./ab-counts";
import { TOLERATED_SHARE } from "./tallies";

/** A day on which exposures go on while outcomes all but vanish is an outage in logging, not behaviour. */
export function loggingGaps(counts: AbCounts): CheckResult {
  const outcomes = new Map<string, number>();
  for (const { day, count } of counts.outcomes) if (day) outcomes.set(day, (outcomes.get(day) ?? 0) + count);
  const [firstDay] = [...outcomes.keys()].sort();
  if (!firstDay) return { status: "pass", message: "The outcomes carry no times, so gaps cannot be seen." };

  const days = [...byDay(counts)].map(([day, units]) => ({
    day,
    exposed: sum(units, Number),
    outcomes: outcomes.get(day) ?? 0,
  }));
  // The upper quartile of the days with outcomes, so that a long outage does not pass for the usual state.
  const rates = days
    .map((day) => day.outcomes / day.exposed)
    .filter(Boolean)
    .sort((first, second) => first - second);
  const usualRate = rates[Math.floor(rates.length * 0.75)] ?? 0;
  const gaps = days.filter((day) => day.exposed * usualRate >= 50 && day.outcomes < 0.05 * day.exposed * usualRate);
  if (gaps.length === 0) return { status: "pass", message: "No day with many exposures lacks outcomes." };

  const what = `On ${formatList(gaps.slice(0, 5).map(({ day }) => day))} exposures went on and outcomes all but vanished.`;
  return gaps.every(({ day }) => day < firstDay)
    ? {
        status: "warn",
        message: `${what} That is before the first outcome, so it may only be that outcomes take time.`,
      }
    : { status: "fail", message: `${what} Likely causes: an outage in logging, or a file that is missing.` };
}

/**
 * The events from which nothing may be estimated, each with the reason. An event that was never logged, or is logged
 * for every unit of one arm and not of another, would otherwise read as an absence of incidents.
 */
export function unreliableEvents({ metrics, variants }: AbDefinition, counts: AbCounts): Map<string, string> {
  const reasons = new Map<string, string>();
  for (const event of metrics.flatMap(eventsOf)) {
    const rows = counts.coverage.filter((row) => row.event === event);
    const shares = counts.units.map((units, arm) => (rows.find((row) => row.arm === arm)?.units ?? 0) / (units || 1));
    const isForEveryUnit = rows.some(({ hasZero }) => hasZero) && Math.max(...shares) >= 1 - TOLERATED_SHARE;
    const worst = shares.indexOf(Math.min(...shares));
    const missing = Math.round(counts.units[worst]! * (1 - shares[worst]!));
    if (rows.length === 0) {
      reasons.set(
        event,
        `No row gives ${event} for an exposed unit, not even a zero, so nothing is estimated from it.`,
      );
    } else if (
      isForEveryUnit &&
      Math.max(...shares) - shares[worst]! > TOLERATED_SHARE &&
      (missing >= 10 || shares[worst] === 0)
    ) {
      reasons.set(
        event,
        `One arm logs ${event} for every unit, zeros too, but ${variants[worst]?.key} lacks it for ${plural(missing, "unit")}, so nothing is estimated from it.`,
      );
    }
  }
  return reasons;
}

export function outcomeTiming(definition: AbDefinition, counts: AbCounts): CheckResult {
  const early = sum(counts.outcomes, ({ state, count }) => (state === "early" ? count : 0));
  const hasWindow = definition.metrics.some(({ window }) => window);
  const problems = [
    ...unreliableEvents(definition, counts).values(),
    early > 0 && `${plural(early, "outcome")} came before the unit's first exposure and did not count.`,
    hasWindow &&
      counts.untimed > 0 &&
      `No window could be applied to ${plural(counts.untimed, "unit")} without an exposure time.`,
    counts.interrupted > 0 && `The stop cut short the window of ${plural(counts.interrupted, "unit")}.`,
  ].filter(Boolean);
  return problems.length > 0
    ? { status: "warn", message: problems.join(" ") }
    : { status: "pass", message: "Every metric has outcomes, and none came before its exposure." };
}
