import { z } from "zod";
import { AttributeRule, Metric, MetricReference } from "./metric";
import { Duration, Email, Key, Name, Positive, Prose, Share, text } from "./primitives";

const Config = z.record(z.string(), z.json()).default({});

function distinct<Item>(identify: (item: Item) => string): z.core.CheckFn<Item[]> {
  return ({ value: items, issues }) => {
    const names = items.map(identify);
    const repeated = names.find((name, index) => names.indexOf(name) !== index);
    if (repeated !== undefined) issues.push({ code: "custom", input: items, message: `names "${repeated}" twice` });
  };
}
const distinctKeys = distinct(({ key }: { key: string }) => key);

const Variant = z.strictObject({ key: Name, weight: Positive.max(1e6).default(1), config: Config });

const Segment = z.strictObject({
  attribute: Name,
  values: z.array(Name).min(1).max(50).check(distinct(String)),
  exploratory: z.boolean().default(false),
});

const Alpha = z.number().min(0.0001).max(0.2).default(0.05);
const Power = z.number().min(0.5).max(0.999).default(0.8);

const commonFields = {
  key: Key,
  title: text(200),
  hypothesis: Prose,
  owner: Email.optional(),
  operator: Email.optional(),
  traffic: z.enum(["assigned", "observed", "imported"]).default("assigned"),
  unit: Name,
  eligibility: z.array(AttributeRule).max(10).default([]).describe("Only units for which every rule holds take part."),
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
  ramp: z
    .array(z.strictObject({ enrol: Positive.max(1), hold: Duration.optional() }))
    .max(20)
    .default([]),
  metrics: z.array(Metric).min(1).max(30).check(distinctKeys),
  plan: z.strictObject({
    baseline: z.number().optional(),
    minimumEffect: Positive.optional(),
    units: z.int().positive().optional(),
    alpha: Alpha,
    unitsPerDay: Positive.optional().describe("New units a day, from which the planner tells the days."),
    power: Power,
    looks: z.int().min(1).max(10).optional(),
    minimumRuntime: Duration.optional(),
    lateness: Duration.optional(),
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

export const Definition = z.discriminatedUnion("kind", [AbDefinition, ShadowDefinition]);
export type Definition = z.infer<typeof Definition>;

/** For editors. A file may also name catalogue metrics, which a stored definition holds as copies. */
export function definitionJsonSchema(): object {
  const authored = z.union([
    AbDefinition.extend({ metrics: z.array(z.union([Metric, MetricReference])).min(1) }),
    ShadowDefinition,
  ]);
  return z.toJSONSchema(authored.meta({ title: "Docket experiment definition" }), { io: "input" });
}

/** An error blocks submission. A warning must be acknowledged by each approver. */
export type PlanIssue = { level: "error" | "warning"; code: string; path: string; message: string };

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

/** Every attribute that the plan speaks of, with the values that it names. No other attribute is stored. */
export function attributesOf(definition: Definition): Map<string, string[]> {
  const exclusions = definition.kind === "ab" ? definition.metrics.flatMap(({ exclude }) => exclude) : [];
  const segments = definition.segments.map(({ attribute, values }) => ({ attribute, in: values }));
  const attributes = new Map<string, string[]>();
  for (const rule of [...segments, ...definition.eligibility, ...exclusions]) {
    attributes.set(rule.attribute, [...new Set([...(attributes.get(rule.attribute) ?? []), ...rule.in])]);
  }
  return attributes;
}

export type Arm = { key: string; config: Record<string, z.core.util.JSONType> };

/** The control or production first. */
export function armsOf(definition: Definition): Arm[] {
  if (definition.kind === "ab") return definition.variants;
  return [
    { key: "production", ...definition.production },
    { key: "candidate", ...definition.candidate },
  ];
}

export function withoutConfigurations<Kind extends Definition>(definition: Kind): Kind {
  if (definition.kind === "shadow") return { ...definition, production: { config: {} }, candidate: { config: {} } };
  return { ...definition, variants: definition.variants.map((variant) => ({ ...variant, config: {} })) };
}
