import { z } from "zod";
import { Count, Interval, Unsupported } from "./primitives";

export const Action = z.enum(["ship", "reject", "gather_more", "investigate"]);
export type Action = z.infer<typeof Action>;

export const Check = z.strictObject({
  key: z.string(),
  title: z.string(),
  status: z.enum(["pass", "warn", "fail"]),
  message: z.string(),
});
export type Check = z.infer<typeof Check>;

/** Where an interval lies against a boundary: wholly on the good side, wholly on the bad side, or across it. */
export const Outcome = z.enum(["pass", "fail", "inconclusive"]);
export type Outcome = z.infer<typeof Outcome>;

export const Criterion = z.strictObject({
  key: z.string(),
  variant: z.string().nullable(),
  title: z.string(),
  status: z.enum([...Outcome.options, "not_checked"]),
  message: z.string(),
});
export type Criterion = z.infer<typeof Criterion>;

export const Recommendation = z.strictObject({
  action: Action,
  /** The treatment to ship, in an A/B record that ships one. */
  variant: z.string().nullable(),
  summary: z.string(),
  criteria: z.array(Criterion),
  /** Registered slices that the rollout must leave out. */
  excluded: z.array(z.strictObject({ attribute: z.string(), value: z.string(), why: z.string() })).optional(),
});
export type Recommendation = z.infer<typeof Recommendation>;

/** A denominator and the named states that add up to it. */
export const Tally = z.strictObject({
  key: z.string(),
  title: z.string(),
  total: Count,
  states: z.array(
    z.strictObject({ key: z.string(), label: z.string(), count: Count, weighted: z.number().optional() }),
  ),
});
export type Tally = z.infer<typeof Tally>;

export const SliceName = z.strictObject({ attribute: z.string(), value: z.string(), exploratory: z.boolean() });
export const NoEstimate = z.strictObject({ status: z.enum([...Unsupported.options, "withheld"]) });
export type NoEstimate = z.infer<typeof NoEstimate>;

export const Estimate = z.discriminatedUnion("status", [
  Interval.extend({ status: z.literal("estimated") }),
  NoEstimate,
]);
export type Estimate = z.infer<typeof Estimate>;

export const Sums = z.record(z.string(), z.number());

export const analysisFields = { checks: z.array(Check), recommendation: Recommendation, tallies: z.array(Tally) };
