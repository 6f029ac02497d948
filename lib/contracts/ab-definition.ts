import { z } from "zod";
import { Alpha, commonFields, Config, distinctKeys, Power } from "./definition-parts";
import { Metric } from "./metric";
import { Duration, Key, Name, Positive } from "./primitives";

const Variant = z.strictObject({ key: Name, weight: Positive.max(1e6).default(1), config: Config });

export const AbDefinition = z.strictObject({
  kind: z.literal("ab"),
  ...commonFields,
  variants: z.array(Variant).min(2, "needs a control and at least one treatment").max(10).check(distinctKeys),
  ramp: z
    .array(z.strictObject({ enrol: Positive.max(1), hold: Duration.optional() }))
    .max(20)
    .default([]),
  layer: z
    .strictObject({ key: Key, from: z.number().min(0).lt(1), to: Positive.max(1) })
    .optional()
    .describe("This test's part of a layer's units. Tests in one layer never share a unit."),
  metrics: z.array(Metric).min(1).max(30).check(distinctKeys),
  plan: z.strictObject({
    baseline: z.number().optional(),
    minimumEffect: Positive.optional(),
    units: z.int().positive().optional(),
    alpha: Alpha,
    unitsPerDay: Positive.optional().describe("New units a day, from which the planner tells the days."),
    power: Power,
    looks: z.int().min(1).max(100).optional(),
    stopping: z.enum(["group_sequential", "confidence_sequence"]).optional(),
    duration: Duration.optional().describe("For few, long-lived units: outcomes count until its end, in one look."),
    minimumRuntime: Duration.optional(),
    lateness: Duration.optional(),
  }),
});
export type AbDefinition = z.infer<typeof AbDefinition>;
