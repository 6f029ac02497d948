import { z } from "zod";
import type { PairTexts } from "./pairs";
import { Key, Name, Ordinal, Prose } from "./primitives";
import type { Reason } from "./refusal";

const common = {
  key: Key,
  critical: z.boolean().default(false).describe("One failure by the candidate vetoes it, unless it is dismissed."),
};
const JsonSchema = z.record(z.string(), z.json());
const Pattern = z.string().min(1).max(1000).describe("A regular expression in RE2 syntax.");

/** A deterministic test of one answer. */
export const AnswerCheck = z.discriminatedUnion("type", [
  z.strictObject({ ...common, type: z.literal("schema"), schema: JsonSchema }),
  z.strictObject({ ...common, type: z.literal("tools"), allow: z.array(Name).max(200) }),
  z.strictObject({ ...common, type: z.literal("arguments"), tool: Name, schema: JsonSchema }),
  z.strictObject({ ...common, type: z.literal("order"), tool: Name, after: Name }),
  z.strictObject({ ...common, type: z.literal("forbidden"), pattern: Pattern }),
  z.strictObject({
    ...common,
    type: z.literal("citations"),
    pattern: Pattern.default(String.raw`\[(\d+)\]`),
    atLeast: z.int().min(0).max(100).default(1),
  }),
]);
export type AnswerCheck = z.infer<typeof AnswerCheck>;

/** Stands where a check's key would, for a problem that a reviewer flagged. No key can be spelt so. */
export const REVIEWER_FLAG = "reviewer flag";

export const Triage = z
  .strictObject({
    ruling: z.enum(["confirmed", "dismissed"]),
    reason: Prose,
    ids: z.array(Ordinal).min(1).max(1000).optional(),
    /** Every failure of this check that awaits triage. */
    check: Name.optional(),
  })
  .refine(({ ids, check }) => !ids !== !check, "needs either ids or check");
export type Triage = z.infer<typeof Triage>;

export type FailureCounts = Record<Triage["ruling"] | "awaiting", number>;

export type CriticalFailure = {
  id: number;
  pair: string;
  check: string;
  detail: string;
  productionFailsToo: boolean;
  withdrawn: boolean;
  triage: { ruling: Triage["ruling"]; reason: string; by: string } | null;
  texts: PairTexts;
};

export type FailureList = {
  failures: CriticalFailure[];
  pages: number;
  awaiting: { check: string; count: number }[];
  whyNot: Record<Triage["ruling"], Reason | null>;
};
