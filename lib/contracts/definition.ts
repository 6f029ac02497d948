import { z } from "zod";
import { AbDefinition } from "./ab-definition";
import { Metric, MetricReference } from "./metric";
import { ShadowDefinition } from "./shadow-definition";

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

/** Whether a slice that clearly loses is left out of the rollout, instead of blocking it. */
export function isRoutable({ segments }: Definition, slice: Pick<Slice, "attribute">): boolean {
  return segments.some(({ attribute, routable }) => attribute === slice.attribute && routable);
}
