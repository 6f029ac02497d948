import type { Slice } from "@/lib/contracts/definition";
import type { Metric } from "@/lib/contracts/metric";
import type { Check, Tally } from "@/lib/contracts/record-parts";
import { nameOf } from "@/lib/contracts/wording";
import { sum } from "@/lib/stats/arithmetic";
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

/** Only some plans can have these, so they are listed when they occur. */
const RARER_OUTCOME_STATES = {
  prior: "Used for the value before exposure",
  off_hash: "From units off their hash",
  after_cutoff: "From units first exposed after the cutoff",
};
const UNIT_STATES = {
  analysed: "Analysed",
  several_arms: "Left out: in several arms",
  ineligible: "Left out: not eligible",
};
const RARER_UNIT_STATES = {
  off_hash: "Left out: off their hash",
  after_cutoff: "Left out: first exposed after the cutoff",
  refused: "Left out: every exposure rejected",
};

/** Live events that were rejected, and the commonest reason. */
export type Refusals = { count: number; reason: string | null };

/** Every `units` list has one count for each arm. */
export type ExposureCounts = {
  units: number[];
  inSeveralArms: number;
  offHash: number;
  ineligible: number;
  afterCutoff: number;
  refusedUnits: Refusals;
  /** Of the first exposures. Null without times. */
  earliestExposure: Date | null;
  latestExposure: Date | null;
  untimed: number;
  interrupted: number;
  /** Attributes that eligibility or a segment needs. */
  lacking: { attribute: string; units: number }[];
  slices: (Slice & { units: number[] })[];
  /** First exposures, in time order. */
  hours: { hour: string; units: number[] }[];
};

export type OutcomeCounts = {
  outcomes: {
    day: string | null;
    event: string;
    state: keyof typeof OUTCOME_STATES | keyof typeof RARER_OUTCOME_STATES;
    count: number;
    /** Of these, how many arrived later than the plan allows, and how many came just before their exposure. */
    overdue: number;
    justBefore: number;
  }[];
  /** How many units of an arm have a counted row for an event. */
  coverage: { event: string; arm: number; units: number; hasZero: boolean }[];
  /** For each guardrail event, its last row and the units first exposed on either side of it. */
  silences: { event: string; since: Date; unitsBefore: number; unitsSince: number }[];
  /** Outcomes that differ from another in nothing but their id. */
  twins: { count: number; among: number };
  refusedOutcomes: Refusals;
  exclusions: { metric: Metric; count: number }[];
  /** Live events from after this may still be on their way. Null for files. */
  completeUntil: Date | null;
};

export type AbCounts = ExposureCounts & OutcomeCounts;

export type CheckResult = Pick<Check, "status" | "message">;

export function warnOf(problems: (string | false)[], otherwise: string): CheckResult {
  const message = problems.filter(Boolean).join(" ");
  return message ? { status: "warn", message } : { status: "pass", message: otherwise };
}

export function eligibleUnits({ units, inSeveralArms, offHash }: ExposureCounts): number {
  return sum(units, Number) + inSeveralArms + offHash;
}

export function exposureSpanMs({ earliestExposure, latestExposure }: ExposureCounts): number | null {
  return earliestExposure && latestExposure && latestExposure.getTime() - earliestExposure.getTime();
}

export function plus(left: number[] | undefined, right: number[]): number[] {
  return right.map((count, arm) => count + (left?.[arm] ?? 0));
}

export function byDay({ hours }: ExposureCounts): Map<string, number[]> {
  const days = new Map<string, number[]>();
  for (const { hour, units } of hours) days.set(hour.slice(0, 10), plus(days.get(hour.slice(0, 10)), units));
  return days;
}

function occurring(labels: Record<string, string>, items: { state: string; count: number }[]): Record<string, string> {
  const occurs = (name: string): boolean => items.some(({ state, count }) => state === name && count > 0);
  return Object.fromEntries(Object.entries(labels).filter(([name]) => occurs(name)));
}

export function tallyAb(counts: AbCounts): Tally[] {
  const { outcomes, exclusions } = counts;
  const analysed = sum(counts.units, Number);
  const units = Object.entries({
    analysed,
    several_arms: counts.inSeveralArms,
    ineligible: counts.ineligible,
    off_hash: counts.offHash,
    after_cutoff: counts.afterCutoff,
    refused: counts.refusedUnits.count,
  }).map(([state, count]) => ({ state, count }));
  return [
    tally<string>("units", "Exposed units", { ...UNIT_STATES, ...occurring(RARER_UNIT_STATES, units) }, units),
    tally<string>(
      "outcomes",
      "Outcome events",
      { ...OUTCOME_STATES, ...occurring(RARER_OUTCOME_STATES, outcomes) },
      outcomes,
    ),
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
