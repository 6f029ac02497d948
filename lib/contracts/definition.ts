import { z } from "zod";
import { Duration, Email, Key, Name, Prose, text } from "./primitives";

const Share = z.number().gt(0).lt(1);
const Positive = z.number().positive();
const Config = z.record(z.string(), z.json()).default({});

function distinct<Item>(identify: (item: Item) => string): z.core.CheckFn<Item[]> {
  return ({ value: items, issues }) => {
    const names = items.map(identify);
    const repeated = names.find((name, index) => names.indexOf(name) !== index);
    if (repeated !== undefined) issues.push({ code: "custom", input: items, message: `names "${repeated}" twice` });
  };
}
const distinctKeys = distinct(({ key }: { key: string }) => key);

export const Variant = z.strictObject({ key: Name, weight: Positive.max(1e6).default(1), config: Config });

const metricFields = {
  key: Name,
  role: z.enum(["primary", "guardrail", "secondary", "diagnostic"]),
  event: Name,
  window: Duration.optional(),
  better: z.enum(["higher", "lower"]),
  margin: Positive.optional(),
  relativeMargin: Positive.optional(),
  abort: z.boolean().default(false),
  baseline: z.number().optional(),
  sd: Positive.optional(),
};

export const Metric = z.discriminatedUnion("type", [
  z.strictObject({ ...metricFields, type: z.enum(["proportion", "mean", "average"]) }),
  z.strictObject({ ...metricFields, type: z.literal("ratio"), per: Name }),
  z.strictObject({ ...metricFields, type: z.literal("quantile"), quantile: Share }),
]);
export type Metric = z.infer<typeof Metric>;

export const Segment = z.strictObject({
  attribute: Name,
  values: z.array(Name).min(1).max(50).check(distinct(String)),
  exploratory: z.boolean().default(false),
});
export type Segment = z.infer<typeof Segment>;

const Alpha = z.number().min(0.0001).max(0.2).default(0.05);

const commonFields = {
  key: Key,
  title: text(200),
  hypothesis: Prose,
  owner: Email.optional(),
  operator: Email.optional(),
  traffic: z.enum(["assigned", "observed", "imported"]).default("assigned"),
  unit: Name,
  eligibility: z.array(z.strictObject({ attribute: Name, in: z.array(Name).min(1) })).default([]),
  segments: z
    .array(Segment)
    .max(10)
    .check(distinct(({ attribute }) => attribute))
    .default([]),
  method: z.literal(1).default(1),
};

export const AbDefinition = z.strictObject({
  kind: z.literal("ab"),
  ...commonFields,
  variants: z.array(Variant).min(2, "needs a control and at least one treatment").max(10).check(distinctKeys),
  ramp: z.array(z.strictObject({ enrol: Positive.max(1), hold: Duration.optional() })).default([]),
  metrics: z.array(Metric).min(1).max(30).check(distinctKeys),
  plan: z.strictObject({
    baseline: z.number().optional(),
    minimumEffect: Positive.optional(),
    units: z.int().positive().optional(),
    alpha: Alpha,
    power: z.number().min(0.5).max(0.999).default(0.8),
    looks: z.int().min(1).max(10).optional(),
    minimumRuntime: Duration.optional(),
  }),
});
export type AbDefinition = z.infer<typeof AbDefinition>;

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
  plan: z.strictObject({ alpha: Alpha }).prefault({}),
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

export const Definition = z.discriminatedUnion("kind", [AbDefinition, ShadowDefinition]);
export type Definition = z.infer<typeof Definition>;

/** An error blocks submission. A warning must be acknowledged by each approver. */
export type PlanIssue = { level: "error" | "warning"; code: string; path: string; message: string };

export function eventsOf(metric: Metric): string[] {
  return metric.type === "ratio" ? [metric.event, metric.per] : [metric.event];
}

/** One value of one segment attribute. */
export type Slice = { attribute: string; value: string; exploratory: boolean };

export function slicesOf({ segments }: Definition): Slice[] {
  return segments.flatMap(({ attribute, values, exploratory }) =>
    values.map((value) => ({ attribute, value, exploratory })),
  );
}

export function usesReviewQueue(definition: Definition): definition is ShadowDefinition {
  return definition.kind === "shadow" && definition.review.source === "queue";
}
