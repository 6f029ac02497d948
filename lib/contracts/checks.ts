import { z } from "zod";
import { Key, Name } from "./primitives";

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
