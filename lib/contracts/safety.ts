import { z } from "zod";
import { Duration, Key, Name, Positive, Prose } from "./primitives";

/** These end a live shadow whatever its plan says. Docket notices the last two itself. */
export const STOP_CONDITIONS = {
  side_effect: "a side effect",
  out_of_scope_access: "access outside its scope",
  disclosure: "a disclosure",
  resource_pressure: "pressure on production's resources",
  identity_mismatch: "an identity mismatch",
  corrupted_pairs: "corrupted pairs",
};

const Attested = z.literal(true, "must be true: the operator attests that the candidate has its own");

/** What an approver signs before any live request is copied. */
export const SafetyContract = z.strictObject({
  flows: z.strictObject({ eligible: z.array(Name).min(1).max(100), excluded: z.array(Name).max(100).default([]) }),
  privacy: Prose.describe("How personal data is treated before it is copied."),
  fields: z
    .array(Name)
    .min(1)
    .max(100)
    .describe("The fields of a request that may be copied. A bare request is the field `input`."),
  storage: Prose.describe("Where the copies are kept."),
  retention: Duration.describe("Counted from the launch. Then the text of every pair is erased."),
  quota: z.strictObject({
    daily: z.int().positive().max(1e8),
    concurrency: z.int().min(1).max(1000).default(4),
    queue: z.int().min(0).max(100_000).default(100),
    timeoutMs: z.int().min(1).max(3_600_000).default(60_000),
  }),
  isolation: z.strictObject({
    credentials: Attested,
    network: Attested,
    queue: Attested,
    database: Attested,
    memory: Attested,
  }),
  stopConditions: z.array(Key).max(20).default([]).describe("The team's own, besides those that always hold."),
});
export type SafetyContract = z.infer<typeof SafetyContract>;

const Rate = Positive.min(0.0001).max(1).multipleOf(0.0001);

export const Sampling = z.strictObject({ rate: Rate, strata: z.record(Name, Rate).default({}) });
export type Sampling = z.infer<typeof Sampling>;

export function describeStop(condition: string): string {
  return Object.entries(STOP_CONDITIONS).find(([key]) => key === condition)?.[1] ?? condition;
}
