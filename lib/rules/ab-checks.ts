import type { AbDefinition, Slice } from "@/lib/contracts/definition";
import { eventsOf, type Metric } from "@/lib/contracts/metric";
import type { Check, Tally } from "@/lib/contracts/record";
import { formatCount, formatList, formatValue, nameOf, plural } from "@/lib/contracts/wording";
import { sum } from "@/lib/stats/arithmetic";
import { isMismatch, isSuspect } from "@/lib/stats/sample-ratio";
import { plannedShares } from "./planning";
import { tally } from "./tallies";

const OUTCOME_STATES = {
  counted: "Counted",
  early: "Before the unit's first exposure",
  late: "After the metric's window",
  unexposed: "From units that were never exposed",
  several_arms: "From units in several arms",
  ineligible: "From units that were not eligible",
  unused: "Used by no metric",
};

/** Every `units` list has one count for each arm. */
export type AbCounts = {
  units: number[];
  inSeveralArms: number;
  ineligible: number;
  exclusions: { metric: Metric; count: number }[];
  /** From the earliest first exposure to the latest. Null without times. */
  exposureDays: number | null;
  untimed: number;
  interrupted: number;
  slices: (Slice & { units: number[] })[];
  /** First exposures, in time order. */
  hours: { hour: string; units: number[] }[];
  outcomes: { event: string | null; day: string | null; state: keyof typeof OUTCOME_STATES; count: number }[];
};

type Result = Pick<Check, "status" | "message">;

const TOLERATED_SHARE = 0.01;

function plus(left: number[] | undefined, right: number[]): number[] {
  return right.map((count, arm) => count + (left?.[arm] ?? 0));
}

function byDay({ hours }: AbCounts): Map<string, number[]> {
  const days = new Map<string, number[]>();
  for (const { hour, units } of hours) days.set(hour.slice(0, 10), plus(days.get(hour.slice(0, 10)), units));
  return days;
}

function describeSplit(counts: number[]): string {
  const total = sum(counts, Number) || 1;
  return counts.map((count) => `${((100 * count) / total).toFixed(1)}%`).join(" / ");
}

function sampleRatio(definition: AbDefinition, counts: AbCounts): Result {
  const shares = plannedShares(definition);
  const against = `against a planned ${describeSplit(shares)}`;
  const causes =
    "Likely causes: one arm fails before its exposure is logged, a filter treats the arms unequally, or the weights changed.";
  if (isMismatch(counts.units, shares)) {
    return {
      status: "fail",
      message: `The arms got ${describeSplit(counts.units)} of units ${against}, too far off to be chance. ${causes}`,
    };
  }

  // The test latches along exposure time, so a fault that later traffic diluted is still caught.
  let running: number[] | undefined;
  for (const { hour, units } of counts.hours) {
    running = plus(running, units);
    if (isMismatch(running, shares)) {
      return {
        status: "fail",
        message: `By the hour from ${hour} UTC the arms had ${describeSplit(running)} of units ${against}. ${causes}`,
      };
    }
  }

  const parts = [
    ...byDay(counts),
    ...counts.slices.map(({ attribute, value, units }) => [`${attribute} = ${value}`, units] as const),
  ];
  const uneven = parts.filter(([, units]) => isMismatch(units, shares, parts.length));
  if (uneven.length > 0) {
    const places = formatList(uneven.slice(0, 5).map(([name, units]) => `${name} (${describeSplit(units)})`));
    return { status: "warn", message: `The split is sound overall, but far off in ${places}, ${against}.` };
  }
  const split = `The arms got ${describeSplit(counts.units)} of units ${against}`;
  return isSuspect(counts.units, shares)
    ? { status: "warn", message: `${split}. That is unusual, though short of proof. ${causes}` }
    : { status: "pass", message: `${split}, which is within chance.` };
}

function multipleArms({ units, inSeveralArms }: AbCounts): Result {
  if (inSeveralArms === 0) return { status: "pass", message: "Every unit saw one arm only." };
  const total = sum(units, Number) + inSeveralArms;
  const what = `${formatCount(inSeveralArms)} of ${plural(total, "unit")} (${formatValue(inSeveralArms / total, "share")}) saw several arms`;
  return inSeveralArms / total > TOLERATED_SHARE
    ? {
        status: "fail",
        message: `${what}. Likely causes: assignment was not sticky, or the unit is not what was randomised.`,
      }
    : { status: "warn", message: `${what}, and are left out.` };
}

/** A day on which exposures go on while outcomes all but vanish is an outage in logging, not behaviour. */
function loggingGaps(counts: AbCounts): Result {
  const outcomes = new Map<string, number>();
  for (const { day, count } of counts.outcomes) if (day) outcomes.set(day, (outcomes.get(day) ?? 0) + count);
  const [firstDay] = [...outcomes.keys()].sort();
  if (!firstDay) return { status: "pass", message: "The outcomes carry no times, so gaps cannot be seen." };

  const days = [...byDay(counts)]
    .filter(([day]) => day >= firstDay)
    .map(([day, units]) => ({ day, exposed: sum(units, Number), outcomes: outcomes.get(day) ?? 0 }));
  const usualRate =
    days.map((day) => day.outcomes / day.exposed).sort((first, second) => first - second)[days.length >> 1] ?? 0;
  const gaps = days.filter((day) => day.exposed * usualRate >= 50 && day.outcomes < 0.05 * day.exposed * usualRate);
  if (gaps.length === 0) return { status: "pass", message: "Outcomes kept arriving on every day with exposures." };
  const when = formatList(gaps.slice(0, 5).map(({ day }) => day));
  return {
    status: "fail",
    message: `On ${when} exposures went on and outcomes all but vanished. Likely causes: an outage in logging, or a file that is missing.`,
  };
}

/** The used events of which nothing at all counts. Zero in both arms is then a fault in the data as likely as a result. */
export function silentEvents({ metrics }: AbDefinition, counts: AbCounts): string[] {
  const heard = new Set(counts.outcomes.filter(({ state }) => state === "counted").map(({ event }) => event));
  return [...new Set(metrics.flatMap(eventsOf))].filter((event) => !heard.has(event));
}

function outcomeTiming(definition: AbDefinition, counts: AbCounts): Result {
  const early = sum(counts.outcomes, ({ state, count }) => (state === "early" ? count : 0));
  const silent = silentEvents(definition, counts);
  const hasWindow = definition.metrics.some(({ window }) => window);
  const problems = [
    silent.length > 0 &&
      `No row gives ${formatList(silent, "disjunction")} for an exposed unit, not even a zero, so nothing is estimated from it.`,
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

function sampleSize({ plan }: AbDefinition, counts: AbCounts): Result {
  const units = sum(counts.units, Number);
  const what = `${plural(units, "unit")} against a planned ${formatCount(plan.units ?? 0)}.`;
  return units >= (plan.units ?? 0)
    ? { status: "pass", message: what }
    : { status: "warn", message: `${what} A small test that finds an effect tends to overstate it.` };
}

export function checkAb(definition: AbDefinition, counts: AbCounts): Check[] {
  return [
    { key: "sample_ratio", title: "Sample ratio", ...sampleRatio(definition, counts) },
    { key: "multiple_arms", title: "One arm for each unit", ...multipleArms(counts) },
    { key: "logging_gaps", title: "Gaps in logging", ...loggingGaps(counts) },
    { key: "outcomes", title: "Outcomes and windows", ...outcomeTiming(definition, counts) },
    { key: "sample_size", title: "Sample size", ...sampleSize(definition, counts) },
  ];
}

export function tallyAb({ units, inSeveralArms, ineligible, outcomes, exclusions }: AbCounts): Tally[] {
  const analysed = sum(units, Number);
  return [
    tally(
      "units",
      "Exposed units",
      { analysed: "Analysed", several_arms: "Left out: in several arms", ineligible: "Left out: not eligible" },
      [
        { state: "analysed", count: analysed },
        { state: "several_arms", count: inSeveralArms },
        { state: "ineligible", count: ineligible },
      ],
    ),
    tally("outcomes", "Outcome events", OUTCOME_STATES, outcomes),
    ...exclusions.map(({ metric, count }) =>
      tally(
        `units:${metric.key}`,
        `Units for ${nameOf(metric)}`,
        { included: "Included", excluded: "Excluded by the metric" },
        [
          { state: "included", count: analysed - count },
          { state: "excluded", count },
        ],
      ),
    ),
  ];
}
