import { z } from "zod";
import { AbDefinition } from "./ab-definition";
import { Count, Interval, Timestamp } from "./primitives";
import { Action, analysisFields, NoEstimate, Outcome, SliceName, Sums } from "./record-parts";

const findingSubject = { metric: z.string(), variant: z.string(), segment: SliceName.nullable() };

export const EstimatedFinding = z.strictObject({
  ...findingSubject,
  status: z.literal("estimated"),
  /** Over all looks together. */
  confidence: z.number(),
  /** What that confidence takes at this look, in standard errors. */
  criticalValue: z.number().nullable().default(null),
  /** The value at which each unit's total was capped. */
  cap: z.number().nullable().default(null),
  adjustment: z.enum(["cuped", "pre_period"]).nullable().default(null),
  /** With few units, each counts equally, so the values are those of the average unit. */
  fewUnits: z.boolean(),
  controlValue: z.number(),
  variantValue: z.number(),
  effect: Interval,
  lift: Interval.nullable(),
  direction: z.enum(["better", "worse", "unclear"]),
  margin: z.strictObject({ scale: z.enum(["effect", "lift"]), boundary: z.number(), outcome: Outcome }).nullable(),
  sums: z.strictObject({ control: Sums, variant: Sums }),
});
export type EstimatedFinding = z.infer<typeof EstimatedFinding>;

export const Finding = z.discriminatedUnion("status", [EstimatedFinding, NoEstimate.extend(findingSubject)]);
export type Finding = z.infer<typeof Finding>;

const UnitsByArm = z.record(z.string(), Count);

/** An abort rule's standing for one treatment. It fires when the log of its e-value reaches the threshold's. */
export const AbortReading = z.strictObject({
  metric: z.string(),
  variant: z.string(),
  incidents: z.strictObject({ variant: Count, control: Count }),
  logEvidence: z.number(),
  logThreshold: z.number(),
});
export type AbortReading = z.infer<typeof AbortReading>;

/** `boundary` is the critical value of the primary metric. */
const PlannedLook = z.strictObject({ units: Count, information: z.number(), boundary: z.number() });
export type PlannedLook = z.infer<typeof PlannedLook>;

export const TakenLook = PlannedLook.extend({
  number: z.int(),
  cutoff: Timestamp,
  action: Action,
  /** A `score` is signed so that more is better, and is past the boundary exactly when the interval settles. */
  primary: z.array(z.strictObject({ variant: z.string(), effect: Interval.nullable(), score: z.number().nullable() })),
});
export type TakenLook = z.infer<typeof TakenLook>;

export const Ending = z.enum(["ongoing", "as_planned", "decided_early", "stopped_early", "aborted"]);
export type Ending = z.infer<typeof Ending>;

export const AbAnalysis = z.strictObject({
  kind: z.literal("ab"),
  definition: AbDefinition,
  ...analysisFields,
  units: UnitsByArm,
  /** From the earliest first exposure to the latest. Null when the files gave no times. */
  exposureDays: z.number().nullable(),
  arms: z.array(
    z.strictObject({
      variant: z.string(),
      share: z.number(),
      plannedShare: z.number(),
      /** Null for the control. */
      action: Action.nullable(),
    }),
  ),
  segments: z.array(SliceName.extend({ units: UnitsByArm })),
  findings: z.array(Finding),
  ending: Ending.default("as_planned"),
  /** Cautions about the size of the primary effect. */
  notes: z.array(z.string()).default([]),
  /** Every look so far, this one last. */
  looks: z.array(TakenLook).default([]),
  looksAhead: z.array(PlannedLook).default([]),
  /** The abort rules that fired. */
  aborts: z.array(AbortReading).default([]),
});
export type AbAnalysis = z.infer<typeof AbAnalysis>;
