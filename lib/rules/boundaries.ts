import type { Metric } from "@/lib/contracts/metric";
import type { Interval } from "@/lib/contracts/primitives";
import type { EstimatedFinding } from "@/lib/contracts/ab-record";
import type { Outcome } from "@/lib/contracts/record-parts";

/** Only a whole interval passes or fails. One that touches the boundary, or is missing, is no evidence either way. */
export function against(interval: Interval | null, boundary: number, better: "higher" | "lower"): Outcome {
  if (!interval || (interval.lower <= boundary && boundary <= interval.upper)) return "inconclusive";
  return interval.lower > boundary === (better === "higher") ? "pass" : "fail";
}

const DIRECTIONS = { pass: "better", fail: "worse", inconclusive: "unclear" } as const;

export function readEffect(
  metric: Metric,
  intervals: Pick<EstimatedFinding, "effect" | "lift">,
): Pick<EstimatedFinding, "direction" | "margin"> {
  const direction = DIRECTIONS[against(intervals.effect, 0, metric.better)];
  const size = metric.margin ?? metric.relativeMargin;
  if (size === undefined) return { direction, margin: null };

  const scale = metric.margin === undefined ? "lift" : "effect";
  const boundary = metric.better === "higher" ? -size : size;
  return { direction, margin: { scale, boundary, outcome: against(intervals[scale], boundary, metric.better) } };
}
