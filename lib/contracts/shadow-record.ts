import { z } from "zod";
import { Count, Interval } from "./primitives";
import { analysisFields, Estimate, NoEstimate, SliceName, Sums } from "./record-parts";
import { ShadowDefinition } from "./shadow-definition";

export const Preference = z.discriminatedUnion("status", [
  Interval.extend({
    status: z.literal("estimated"),
    /** The estimate with every unknown pair scored as a loss, and as a win. */
    range: z.tuple([z.number(), z.number()]),
    confidence: z.number(),
    labels: Count,
    sums: Sums,
  }),
  NoEstimate.extend({ labels: Count }),
]);
export type Preference = z.infer<typeof Preference>;

export const JudgeReport = z.strictObject({
  key: z.string(),
  judgeOnlyPreference: z.number().nullable(),
  invalid: Count,
  missing: Count,
  labels: Count,
  agreement: z.number().nullable(),
  agreementInterval: Interval.nullable(),
  kappa: z.number().nullable(),
  kappaSe: z.number().nullable(),
  positionConsistency: z.number().nullable(),
  firstSlotAdvantage: z.number().nullable(),
  current: z.boolean(),
  message: z.string(),
});
export type JudgeReport = z.infer<typeof JudgeReport>;

export const HumanVerdict = z.enum(["candidate", "production", "tie", "abstain"]);
export type HumanVerdict = z.infer<typeof HumanVerdict>;

export const ShadowAnalysis = z.strictObject({
  kind: z.literal("shadow"),
  definition: ShadowDefinition,
  ...analysisFields,
  pairs: Count,
  units: Count,
  preference: Preference,
  humanOnlyPreference: Preference,
  judges: z.array(JudgeReport),
  reviewerAlpha: z.number().nullable(),
  segments: z.array(SliceName.extend({ pairs: Count, preference: Preference })),
  /** Only the boundaries that the policy declares. */
  operations: z.partialRecord(z.enum(["errorRate", "p95LatencyIncrease", "costRatio"]), Estimate),
  /** The blind sample, decoded. Empty when the labels were imported. */
  sample: z.array(
    z.strictObject({ pair: z.string(), inclusion: z.number(), verdicts: z.array(HumanVerdict), score: z.number() }),
  ),
});
export type ShadowAnalysis = z.infer<typeof ShadowAnalysis>;
