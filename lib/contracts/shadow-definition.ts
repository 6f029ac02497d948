import { z } from "zod";
import { Alpha, commonFields, Config, distinctKeys, Power } from "./definition-parts";
import { Duration, Name, Positive, Prose, Share } from "./primitives";

export const ShadowDefinition = z.strictObject({
  kind: z.literal("shadow"),
  ...commonFields,
  production: z.strictObject({ config: Config }).prefault({}),
  candidate: z.strictObject({ config: Config }).prefault({}),
  judges: z
    .array(z.strictObject({ key: Name, source: z.literal("imported") }))
    .max(5)
    .check(distinctKeys)
    .default([]),
  review: z
    .strictObject({
      source: z.enum(["queue", "imported"]).default("queue"),
      labels: z.int().min(1).max(100_000).default(300),
      secondReviewShare: z.number().min(0).max(1).default(0.2),
      deadline: Duration.default("14d"),
      rubric: Prose.default("Which answer serves the user better?"),
    })
    .prefault({}),
  plan: z
    .strictObject({
      alpha: Alpha,
      power: Power,
      pairs: z.int().positive().optional().describe("How many pairs will be collected."),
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
