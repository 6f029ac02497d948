import { z } from "zod";
import { AnswerCheck } from "./checks";
import { Alpha, commonFields, Config, distinctKeys, Power } from "./definition-parts";
import { Judge } from "./judge";
import { AttributeRule } from "./metric";
import { Duration, Email, Name, Positive, Prose, Share } from "./primitives";
import { SafetyContract, Sampling } from "./safety";

export const ShadowDefinition = z.strictObject({
  kind: z.literal("shadow"),
  ...commonFields,
  production: z.strictObject({ config: Config }).prefault({}),
  candidate: z.strictObject({ config: Config }).prefault({}),
  safety: SafetyContract.optional(),
  sampling: Sampling.optional().describe("The share of eligible live requests that is copied, overall and by stratum."),
  judges: z.array(Judge).max(5).check(distinctKeys).default([]),
  checks: z.array(AnswerCheck).max(30).check(distinctKeys).optional(),
  toolClasses: z
    .record(Name, z.array(Name).max(200))
    .optional()
    .describe("Groups of tools, for slicing by pair.tools."),
  feedback: z
    .strictObject({ window: Duration })
    .optional()
    .describe("How long after a pair its user's feedback counts."),
  review: z
    .strictObject({
      source: z.enum(["queue", "imported"]).default("queue"),
      labels: z.int().min(1).max(100_000).default(300),
      looks: z.int().min(1).max(10).optional().describe("More than one lets a clear result end the review early."),
      secondReviewShare: z.number().min(0).max(1).default(0.2),
      repeatShare: z.number().min(0).max(0.2).default(0.05).describe("The share shown again with the sides swapped."),
      reviewers: z.array(Email).min(1).max(200).optional().describe("Only these people may review."),
      oversample: z.array(AttributeRule).max(10).optional().describe("Critical slices, sampled twice as often."),
      deadline: Duration.default("14d"),
      rubric: Prose.default("Which answer serves the user better?"),
    })
    .prefault({}),
  plan: z
    .strictObject({
      alpha: Alpha,
      power: Power,
      pairs: z.int().positive().optional().describe("How many pairs will be collected."),
      minimumRuntime: Duration.optional(),
      lateness: Duration.optional().describe("How long half of a live pair waits for the other."),
      expectedPreference: Share.optional().describe(
        "The preference for the candidate that the review is sized to show.",
      ),
    })
    .prefault({}),
  policy: z
    .strictObject({
      preferenceLowerBound: Share.default(0.5),
      maxErrorRate: Share.optional(),
      maxP95LatencyIncrease: z.number().gt(-1).optional(),
      maxCostRatio: Positive.optional(),
      requireCurrentJudge: z.boolean().default(false),
    })
    .prefault({}),
});
export type ShadowDefinition = z.infer<typeof ShadowDefinition>;
