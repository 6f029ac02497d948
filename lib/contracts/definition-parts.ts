import { z } from "zod";
import { AttributeRule } from "./metric";
import { Email, Key, Name, Prose, text } from "./primitives";

export const Config = z.record(z.string(), z.json()).default({});

function distinct<Item>(identify: (item: Item) => string): z.core.CheckFn<Item[]> {
  return ({ value: items, issues }) => {
    const names = items.map(identify);
    const repeated = names.find((name, index) => names.indexOf(name) !== index);
    if (repeated !== undefined) issues.push({ code: "custom", input: items, message: `names "${repeated}" twice` });
  };
}
export const distinctKeys = distinct(({ key }: { key: string }) => key);

const Segment = z.strictObject({
  attribute: Name,
  values: z.array(Name).min(1).max(50).check(distinct(String)),
  exploratory: z.boolean().default(false),
  routable: z
    .boolean()
    .optional()
    .describe("A value that clearly loses is left out of the rollout instead of blocking it."),
});

export const Alpha = z.number().min(0.0001).max(0.2).default(0.05);
export const Power = z.number().min(0.5).max(0.999).default(0.8);

export const commonFields = {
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
