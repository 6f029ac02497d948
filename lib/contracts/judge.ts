import { z } from "zod";
import { Digest, Key, Name, Positive, text } from "./primitives";

export const DEFAULT_PROMPT = [
  "You compare two answers to the same request, as a careful expert would.",
  "First work out what the request needs. Then check each answer against that, and against the evidence if there is any.",
  "A wrong or unsupported claim, an ignored instruction or a harmful action outweighs any merit of style.",
  "Give no credit for length, confidence, formatting or for coming first.",
].join("\n");

/** What Docket needs to ask a model. */
export const ModelJudge = z.strictObject({
  connection: Key.describe("A model connection that an admin has set up."),
  model: Name,
  prompt: text(16_000).default(DEFAULT_PROMPT),
  temperature: z.number().min(0).max(2).optional(),
  maxOutputTokens: z.int().min(64).max(64_000).default(2048),
  maxSpendUsd: Positive.max(1e6),
});
export type ModelJudge = z.infer<typeof ModelJudge>;

export const Judge = z.discriminatedUnion("source", [
  z.strictObject({ key: Name, source: z.literal("imported") }),
  ModelJudge.extend({ key: Name, source: z.literal("model").optional() }),
]);
export type Judge = z.infer<typeof Judge>;

/** Nobody approves a trial, so it may spend less than an experiment. */
export const Trial = ModelJudge.extend({ baseline: Digest, maxSpendUsd: Positive.max(100) });
export type Trial = z.infer<typeof Trial>;

export const PROVIDER_NAMES = {
  openai: "OpenAI",
  "openai-compatible": "OpenAI-compatible",
  anthropic: "Anthropic",
};

const UsdPerMillionTokens = z.number().min(0).max(10_000);

export const Connection = z.strictObject({
  key: Key,
  provider: z.enum(Object.keys(PROVIDER_NAMES) as (keyof typeof PROVIDER_NAMES)[]),
  baseUrl: z
    .url({ protocol: /^https?$/, abort: true })
    .max(500)
    .refine((url) => !/[@?#]/.test(url), "must hold no password, query or fragment"),
  /** Only these can be called, since a spending cap needs their prices. */
  models: z
    .array(z.strictObject({ id: Name, inputPrice: UsdPerMillionTokens, outputPrice: UsdPerMillionTokens }))
    .min(1)
    .max(50),
});
export type Connection = z.infer<typeof Connection>;

/** Without `apiKey`, the stored one is kept. */
export const ConnectionChange = Connection.extend({
  apiKey: text(4000)
    .regex(/^[\x21-\x7e]+$/, "must hold no spaces or special characters")
    .optional(),
});
export type ConnectionChange = z.infer<typeof ConnectionChange>;

/** How a call to a model ended. Only the first gives a verdict; the last was never made. */
export const CALL_OUTCOMES = {
  answered: "Answered",
  unparseable: "Invalid: the reply held no verdict",
  refused: "Invalid: the model refused",
  rejected: "Invalid: the provider rejected the request",
  timeout: "Invalid: timed out",
  unavailable: "Invalid: the provider kept failing",
  interrupted: "Invalid: Docket stopped during the call",
  unasked: "Not asked: the cap was reached, or judging was ended",
};
export type CallOutcome = keyof typeof CALL_OUTCOMES;

/** It says how far a judge is, and nothing of what it thinks. */
export type JudgingProgress = {
  calls: number;
  done: number;
  invalid: number;
  spentUsd: number;
  maxSpendUsd: number;
  finished: boolean;
  /** The last thing that went wrong. */
  problem: string | null;
};

export function importedKeysOf(judges: Judge[]): string[] {
  return judges.filter(({ source }) => source === "imported").map(({ key }) => key);
}
