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

/** Every `units` list has one count for each arm. */
export type AbCounts = {
  units: number[];
  inSeveralArms: number;
  ineligible: number;
  /** How many units of an arm have a counted row for an event. */
  coverage: { event: string; arm: number; units: number; hasZero: boolean }[];
  exclusions: { metric: Metric; count: number }[];
  /** From the earliest first exposure to the latest. Null without times. */
  exposureDays: number | null;
  untimed: number;
  interrupted: number;
  slices: (Slice & { units: number[] })[];
  /** First exposures, in time order. */
  hours: { hour: string; units: number[] }[];
  outcomes: { day: string | null; state: keyof typeof OUTCOME_STATES; count: number }[];
};

export type CheckResult = Pick<Check, "status" | "message">;

export function plus(left: number[] | undefined, right: number[]): number[] {
  return right.map((count, arm) => count + (left?.[arm] ?? 0));
}

export function byDay({ hours }: AbCounts): Map<string, number[]> {
  const days = new Map<string, number[]>();
  for (const { hour, units } of hours) days.set(hour.slice(0, 10), plus(days.get(hour.slice(0, 10)), units));
  return days;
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
