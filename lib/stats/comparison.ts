import type { Interval, Unsupported } from "@/lib/contracts/primitives";

export type OrUnsupported<Result> = ({ status: "estimated" } & Result) | { status: Unsupported };

/** A treatment arm against the control. `lift` is null where the data cannot bound it. */
export type Comparison = OrUnsupported<{
  controlValue: number;
  variantValue: number;
  effect: Interval;
  lift: Interval | null;
}>;

/** Below this many units in an arm, the large-sample intervals for means, ratios and quantiles miss too often. */
export const MIN_UNITS = 30;
