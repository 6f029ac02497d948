import { z } from "zod";
import { AttributeValue, Id } from "./events";
import type { Arrival } from "./health";
import { JudgeVerdict, RunStatus, Side } from "./imports";
import { Key, Name, Ordinal, Prose } from "./primitives";
import type { Json } from "./review";

const MOST_PAIRS = 1000;
export const MOST_PAIR_BYTES = 16 * 2 ** 20;

// The body came from JSON.parse, so it is JSON throughout. Walking it again would double the cost of a pair.
const AnyJson = z.unknown() as z.ZodType<Json>;
const Amount = z.number().min(0).max(1e15);
const Count = z.int().min(0).max(1e9).default(0);

export const LiveRun = z
  .object({
    status: RunStatus.default("ok"),
    output: AnyJson.optional(),
    /** A call may carry its `result`, which stays in the lineage and reaches no reviewer. */
    toolCalls: z.array(AnyJson).default([]),
    evidence: z.array(AnyJson).default([]),
    latencyMs: Amount.optional(),
    costUsd: Amount.optional(),
    /** Such as a provider's own. Only its plain counts are kept. */
    usage: z.record(z.string(), z.unknown()).optional(),
    configId: Name.optional(),
    error: z.string().max(4000).optional(),
  })
  .refine(({ status, output, toolCalls }) => status !== "ok" || output !== undefined || toolCalls.length > 0, {
    path: ["output"],
    error: "is required",
  });
export type LiveRun = z.infer<typeof LiveRun>;

/** Either half may give these. If both do, they must agree. */
export const PairContext = z.object({
  unit: Id.optional(),
  time: z.iso
    .datetime({ offset: true })
    .refine((time) => time >= "1971" && time < "9999", "must be from 1971 to 9998")
    .optional(),
  flow: Name.optional(),
  stratum: Name.optional(),
  inclusionProbability: z.number().min(1e-9).max(1).optional(),
  attributes: z.record(z.string(), z.unknown()).optional(),
  input: AnyJson.optional(),
  evidence: z.array(AnyJson).optional(),
});
export type PairContext = z.infer<typeof PairContext>;

export const LivePair = PairContext.extend({
  id: Id,
  production: LiveRun.optional(),
  candidate: LiveRun.optional(),
  judgments: z
    .array(z.object({ judge: Name, first: Side, verdict: JudgeVerdict, reason: Prose.optional() }))
    .max(20)
    .optional(),
}).refine(({ production, candidate }) => production ?? candidate, "needs production, candidate or both");
export type LivePair = z.infer<typeof LivePair>;

export const PlannedAttributes = z.record(z.string(), AttributeValue.transform(String));

/** What a fork did with the requests that it saw since its last report. */
export const FORK_STEPS = {
  ineligible: "Not eligible",
  unsampled: "Not sampled",
  overQuota: "Sampled, but over the daily quota",
  forked: "Forked",
};
const ForkCounts = z.object({ id: z.uuid(), ineligible: Count, unsampled: Count, overQuota: Count, forked: Count });

/** Each pair is parsed by itself, so that a bad one never sinks its batch. */
export const PairBatch = z.object({
  experiment: Key,
  version: Ordinal,
  pairs: z.array(z.unknown()).max(MOST_PAIRS),
  counts: ForkCounts.optional(),
});
export type PairBatch = z.infer<typeof PairBatch>;

export const StopReport = z.strictObject({
  experiment: Key,
  version: Ordinal.optional(),
  condition: Key,
  detail: Prose.optional(),
});
export type StopReport = z.infer<typeof StopReport>;

/** Where one half of a pair came from. It holds no text, and so outlives the retention. */
export type Lineage = {
  configId: string;
  requestHash: string | null;
  evidenceHashes: string[];
  outputHash: string;
  latencyMs: number | null;
  usage: Record<string, number> | null;
};

/** A live shadow, for operating it. It says nothing of which side is better. */
export type ForkView = {
  url: string;
  pairs: number;
  today: number;
  waitingHalves: number;
  expired: number;
  corrupted: number;
  rejected: number;
  steps: Record<keyof typeof FORK_STEPS, number>;
  lastPairAt: string | null;
  /** Collection ends between these, as soon as it has the planned pairs. */
  earliestEndAt: string;
  latestEndAt: string;
  eraseAt: string;
  erased: boolean;
  stop: { condition: string; detail: string | null } | null;
  rejections: Arrival[];
};
