import { z } from "zod";
import { Duration, Name, Positive, Share } from "./primitives";

/** Holds for a unit whose attribute has one of these values. */
export const AttributeRule = z.strictObject({ attribute: Name, in: z.array(Name).min(1).max(200) });
export type AttributeRule = z.infer<typeof AttributeRule>;

export const MetricClass = z.enum(["task_outcome", "user_outcome", "safety", "efficiency", "engagement"]);
export type MetricClass = z.infer<typeof MetricClass>;

const contractFields = {
  key: Name,
  title: Name.optional(),
  class: MetricClass.optional(),
  event: Name.describe("The event in the numerator."),
  window: Duration.optional().describe("How long after a unit's first exposure its events count."),
  exclude: z.array(AttributeRule).max(10).default([]).describe("Units that this metric leaves out."),
  unit: Name.optional().describe("The unit that it is aggregated by. By default, the unit that is assigned."),
  better: z.enum(["higher", "lower"]),
};

const above = z.number().optional().describe("Counts each event as 1 if its value is above this, and else as 0.");
const Simple = z.strictObject({ ...contractFields, type: z.enum(["proportion", "mean", "average"]), above });
const Ratio = z.strictObject({
  ...contractFields,
  type: z.literal("ratio"),
  per: Name.describe("The event in the denominator."),
});
const Quantile = z.strictObject({ ...contractFields, type: z.literal("quantile"), quantile: Share });

/** What is measured, apart from what any one experiment asks of it. */
export const MetricContract = z.discriminatedUnion("type", [Simple, Ratio, Quantile]);
export type MetricContract = z.infer<typeof MetricContract>;

const roleFields = {
  role: z.enum(["primary", "guardrail", "secondary", "diagnostic"]),
  margin: Positive.optional().describe("The most harm that is acceptable, in the metric's own scale."),
  relativeMargin: Positive.optional().describe("The most harm that is acceptable, as a share of the control's value."),
  abort: z.boolean().default(false).describe("Stops live traffic by itself when the treatment has more incidents."),
  toleratedRatio: z
    .number()
    .min(1)
    .max(100)
    .optional()
    .describe("The multiple of the control's incident rate that an abort rule still accepts. By default, 1."),
  cap: z.number().min(0.5).lt(1).optional().describe("Caps each unit's total at this quantile of all arms together."),
  prePeriod: Duration.nullish().describe("Adjusts for each unit's own value over this long before its first exposure."),
  covariate: Name.optional().describe("An event or column that holds the value to adjust for, from before exposure."),
  correlation: z.number().gt(-1).lt(1).optional().describe("Between a unit's value and its earlier one, for sizing."),
  baseline: z.number().optional(),
  sd: Positive.optional().describe("The standard deviation between units, for sizing."),
};

export const Metric = z.discriminatedUnion("type", [
  Simple.extend(roleFields),
  Ratio.extend(roleFields),
  Quantile.extend(roleFields),
]);
export type Metric = z.infer<typeof Metric>;

/** A catalogue metric, with any field changed. It is copied into the version when the draft is saved. */
export const MetricReference = z
  .strictObject({
    ...Ratio.shape,
    ...Quantile.shape,
    above,
    type: z.enum([...Simple.shape.type.options, "ratio", "quantile"]),
  })
  .partial()
  .extend({
    ...roleFields,
    window: Duration.nullish(),
    above: above.nullable(),
    use: Name.describe("The key of a metric in the catalogue."),
  });

export function eventsOf(metric: MetricContract): string[] {
  return metric.type === "ratio" ? [metric.event, metric.per] : [metric.event];
}

/** Whether the metric is adjusted for something from before exposure. */
export function isAdjusted({ prePeriod, covariate }: Metric): boolean {
  return Boolean(prePeriod ?? covariate);
}

/** Every event that the analysis of these metrics reads. */
export function eventsReadBy(metrics: Metric[]): string[] {
  return [
    ...new Set(metrics.flatMap((metric) => [...eventsOf(metric), ...(metric.covariate ? [metric.covariate] : [])])),
  ];
}
