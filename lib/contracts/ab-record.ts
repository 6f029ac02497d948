import { z } from "zod";
import { AbDefinition } from "./ab-definition";
import { Count, Interval } from "./primitives";
import { Action, analysisFields, NoEstimate, Outcome, SliceName, Sums } from "./record-parts";

const findingSubject = { metric: z.string(), variant: z.string(), segment: SliceName.nullable() };

export const EstimatedFinding = z.strictObject({
  ...findingSubject,
  status: z.literal("estimated"),
  confidence: z.number(),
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
});
export type AbAnalysis = z.infer<typeof AbAnalysis>;
