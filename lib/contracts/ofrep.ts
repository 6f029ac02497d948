import { z } from "zod";
import { Id } from "./events";

// The OpenFeature Remote Evaluation Protocol. A flag is an A/B test, and its value is a variant's configuration.

export const EvaluationRequest = z.object({
  context: z
    .looseObject({ targetingKey: Id.describe("The unit's id. Every other field is an attribute, for eligibility.") })
    .prefault({} as { targetingKey: string }),
});
export type EvaluationContext = z.infer<typeof EvaluationRequest>["context"];

export const Evaluation = z.object({
  key: z.string(),
  reason: z.enum(["SPLIT", "DISABLED"]),
  variant: z.string().optional(),
  value: z.record(z.string(), z.unknown()).optional().describe("Left out for a unit that gets production."),
  metadata: z.object({
    assignment: z.enum(["assigned", "ineligible", "outside_layer", "not_enrolled", "not_running"]),
    // OpenFeature's telemetry copies this one into `feature_flag.version`.
    version: z.string().optional(),
    unit: z.string().optional().describe("What the targeting key must name, such as an account."),
  }),
});
export type Evaluation = z.infer<typeof Evaluation>;

export const Evaluations = z.object({ flags: z.array(Evaluation) });

export const EvaluationFailure = z.object({
  key: z.string().optional(),
  errorCode: z.enum(["PARSE_ERROR", "TARGETING_KEY_MISSING", "INVALID_CONTEXT", "FLAG_NOT_FOUND", "GENERAL"]),
  errorDetails: z.string(),
});
export type EvaluationFailure = z.infer<typeof EvaluationFailure>;
