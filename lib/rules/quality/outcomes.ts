import type { AbDefinition } from "@/lib/contracts/ab-definition";
import { eventsOf, isAdjusted } from "@/lib/contracts/metric";
import { durationMs } from "@/lib/contracts/primitives";
import { formatCount, formatDuration, formatTime, plural } from "@/lib/contracts/wording";
import { sum } from "@/lib/stats/arithmetic";
import { type AbCounts, type CheckResult, warnOf } from "./ab-counts";
import { TOLERATED_SHARE } from "./tallies";

/** A silence in which this many units should have had the event is no matter of chance. */
const TELLING_SILENCE = 20;

/** Guardrail events that stopped coming while exposures went on, each with the reason. */
function staleEvents({ silences, coverage }: AbCounts): Map<string, string> {
  const stale = silences.filter(({ event, unitsBefore, unitsSince }) => {
    const covered = sum(coverage, (row) => (row.event === event ? row.units : 0));
    return unitsSince * covered >= TELLING_SILENCE * Math.max(1, unitsBefore);
  });
  return new Map(
    stale.map(({ event, since, unitsSince }) => [
      event,
      `No row gives ${event} after ${formatTime(since)}, though ${plural(unitsSince, "more unit")} were exposed, so nothing is estimated from it.`,
    ]),
  );
}

export function staleGuardrails(counts: AbCounts): CheckResult {
  const reasons = [...staleEvents(counts).values()];
  const causes = "Likely causes: its logging or its classifier stopped, or a file ends early.";
  return warnOf([...reasons, reasons.length > 0 && causes], "No guardrail's events stopped while exposures went on.");
}

/** Whether one arm's share of units with a row is over a tenth short of another's, by more than chance allows. */
function isUnderChecked(shares: number[], units: number[]): boolean {
  const [least, most] = [Math.min(...shares), Math.max(...shares)];
  const variance = sum(
    [least, most],
    (share) => (share * (1 - share) + 1 / units[shares.indexOf(share)]!) / units[shares.indexOf(share)]!,
  );
  return least < 0.9 * most && most - least > 4 * Math.sqrt(variance);
}

/**
 * The events from which nothing may be estimated, each with the reason. An event that was never logged, or is logged
 * for every unit of one arm and not of another, would otherwise read as an absence of incidents.
 */
export function unreliableEvents({ metrics, variants }: AbDefinition, counts: AbCounts): Map<string, string> {
  const reasons = staleEvents(counts);
  const guarded = metrics.filter(({ role, type }) => role === "guardrail" && type === "proportion").flatMap(eventsOf);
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
    } else if (guarded.includes(event) && rows.some(({ hasZero }) => hasZero) && isUnderChecked(shares, counts.units)) {
      reasons.set(
        event,
        `${variants[worst]?.key} logs ${event}, zeros included, for far fewer of its units than another arm does, so nothing is estimated from it.`,
      );
    }
  }
  return reasons;
}

function outcomesIn({ outcomes }: AbCounts, wanted: AbCounts["outcomes"][number]["state"]): number {
  return sum(outcomes, ({ state, count }) => (state === wanted ? count : 0));
}

/** Outcomes that joined to no exposure, or came before it. A live stream has both as a matter of course. */
function strayOutcomes({ traffic }: AbDefinition, counts: AbCounts): (string | false)[] {
  const [counted, early, unexposed] = [
    outcomesIn(counts, "counted"),
    outcomesIn(counts, "early"),
    outcomesIn(counts, "unexposed"),
  ];
  const justBefore = sum(counts.outcomes, (row) => row.justBefore);
  const isLive = traffic !== "imported";
  const tooLate = "Likely causes: the exposure is logged after the variant has acted, or clocks or time zones differ.";
  return [
    !isLive &&
      early > 0 &&
      `${plural(early, "outcome")} came before the unit's first exposure and did not count. ${tooLate}`,
    isLive &&
      justBefore > TOLERATED_SHARE * counted &&
      `${plural(justBefore, "outcome")} came in the minute before the unit's first exposure and did not count. ${tooLate}`,
    (isLive ? unexposed > 0 && counted === 0 : unexposed > TOLERATED_SHARE * counted) &&
      `${plural(unexposed, "outcome")} came from units with no exposure. Likely causes: the two spell ids differently, exposures were lost, or the outcomes cover more units than the test.`,
  ];
}

/** Files may end before a plan's duration does, which live traffic cannot without a stop. */
function shortPeriod({ plan, traffic }: AbDefinition, { outcomes, earliestExposure }: AbCounts): string | false {
  if (!plan.duration || traffic !== "imported") return false;
  const lastDay = outcomes
    .flatMap(({ day }) => day ?? [])
    .sort()
    .at(-1);
  if (!earliestExposure || !lastDay) return "The rows carry no times, so the plan's duration could not be applied.";
  const endsEarly = Date.parse(lastDay) + 2 * durationMs("1d") < earliestExposure.getTime() + durationMs(plan.duration);
  return endsEarly && `The outcomes end on ${lastDay}, before the plan's ${formatDuration(plan.duration)} are over.`;
}

export function outcomeTiming(definition: AbDefinition, counts: AbCounts): CheckResult {
  const { metrics } = definition;
  const stale = staleEvents(counts);
  const refused = counts.refusedOutcomes;
  const problems = [
    ...[...unreliableEvents(definition, counts)].map(([event, reason]) => !stale.has(event) && reason),
    ...strayOutcomes(definition, counts),
    refused.count > 0 &&
      `${plural(refused.count, "outcome was", "outcomes were")} rejected. Most often: ${refused.reason}`,
    metrics.some(isAdjusted) &&
      outcomesIn(counts, "prior") === 0 &&
      "The plan adjusts for values from before exposure, and there are none, so nothing was adjusted.",
    metrics.some(({ window }) => window) &&
      counts.untimed > 0 &&
      `No window could be applied to ${plural(counts.untimed, "unit")} without an exposure time.`,
    shortPeriod(definition, counts),
    counts.interrupted > 0 && `The stop cut short the window of ${plural(counts.interrupted, "unit")}.`,
  ];
  return warnOf(problems, "Every metric has outcomes, and they join to their exposures.");
}

export function duplicates({ twins: { count, among } }: AbCounts): CheckResult {
  return warnOf(
    [
      count > TOLERATED_SHARE * among &&
        `${formatCount(count)} of ${plural(among, "outcome")} repeat another's unit, name, time and value, and each was counted. Likely causes: a retry takes a new id, two services log one event, or the times are coarse.`,
    ],
    "Events that were sent again count once, and there is no sign of double logging.",
  );
}

export function lateOutcomes({ plan }: AbDefinition, { outcomes }: AbCounts): CheckResult {
  const overdue = sum(outcomes, (row) => (row.state === "counted" ? row.overdue : 0));
  const allowance = formatDuration(plan.lateness!);
  return warnOf(
    [
      overdue > 0 &&
        `${plural(overdue, "outcome")} arrived over ${allowance} late. They count, but others as late may have missed this look. Likely causes: a backfill, or a pipeline slower than plan.lateness.`,
    ],
    `Every outcome arrived within ${allowance}.`,
  );
}
