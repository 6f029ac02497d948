import { z } from "zod";
import { Count, Digest, Interval, Timestamp } from "./primitives";
import { analysisFields, Estimate, NoEstimate, SliceName, Sums } from "./record-parts";
import type { ShadowDefinition } from "./shadow-definition";

export const Preference = z.discriminatedUnion("status", [
  Interval.extend({
    status: z.literal("estimated"),
    /** The estimate with every unknown pair scored as a loss, and as a win. */
    range: z.tuple([z.number(), z.number()]),
    confidence: z.number(),
    labels: Count,
    sums: Sums,
  }),
  NoEstimate.extend({ labels: Count }),
]);
export type Preference = z.infer<typeof Preference>;

export const Leaning = z.enum(["candidate", "tie", "production"]);
export type Leaning = z.infer<typeof Leaning>;

/** `none`: the judge abstained, was invalid or was not asked. */
export const JudgeLeaning = z.enum([...Leaning.options, "none"]);
export type JudgeLeaning = z.infer<typeof JudgeLeaning>;

const Figure = z.number().nullable();
const orNull = <Schema extends z.ZodType>(schema: Schema): z.ZodDefault<z.ZodNullable<Schema>> =>
  schema.nullable().default(null);

/** How a judge's verdicts match the human labels. */
export const Agreement = z.strictObject({
  labels: Count,
  agreement: Figure,
  agreementInterval: Interval.nullable(),
  kappa: Figure,
  kappaSe: Figure,
  kappaInterval: orNull(Interval),
  positionConsistency: Figure,
  firstSlotAdvantage: Figure,
  /** The slope of the judge's score minus the human's on the difference in length. Above 0, it favours long answers. */
  lengthBias: orNull(Interval),
  /** Labelled pairs, by the judge's leaning and then the people's. */
  confusion: orNull(z.record(JudgeLeaning, z.record(Leaning, Count))),
});
export type Agreement = z.infer<typeof Agreement>;

export const JudgeReport = Agreement.extend({
  key: z.string(),
  digest: orNull(Digest),
  judgeOnlyPreference: Figure,
  invalid: Count,
  missing: Count,
  /** How often the same question, asked again, got the same verdict. */
  stability: orNull(z.strictObject({ repeats: Count, same: Count })),
  spentUsd: orNull(z.number()),
  slices: z
    .array(z.strictObject({ attribute: z.string(), value: z.string(), labels: Count, agreement: Interval.nullable() }))
    .default([]),
  current: z.boolean(),
  /** When the oldest label behind `current` turns 30 days old. */
  currentUntil: orNull(Timestamp),
  message: z.string(),
});
export type JudgeReport = z.infer<typeof JudgeReport>;

export const HumanVerdict = z.enum(["candidate", "production", "tie", "abstain"]);
export type HumanVerdict = z.infer<typeof HumanVerdict>;

export const Operation = z.enum([
  "errorRate",
  "errorRateChange",
  "p50LatencyIncrease",
  "p95LatencyIncrease",
  "costRatio",
]);
export type Operation = z.infer<typeof Operation>;

export const ShadowAnalysis = z.strictObject({
  kind: z.literal("shadow"),
  /** As approved, whatever defaults a later release adds. */
  definition: z.custom<ShadowDefinition>(),
  ...analysisFields,
  pairs: Count,
  units: Count,
  /** The sides retrieved different evidence, so this compares two systems and not two models or prompts. */
  fullSystem: z.boolean().default(false),
  /** Null for imported traffic. */
  fork: orNull(z.strictObject({ endedAsPlanned: z.boolean(), stopCondition: z.string().nullable(), rejected: Count })),
  /** In UTC. Null when the pairs have no times. */
  coverage: orNull(z.strictObject({ from: Timestamp, to: Timestamp, days: Count, hours: Count })),
  preference: Preference,
  humanOnlyPreference: Preference,
  judges: z.array(JudgeReport),
  reviewerAlpha: Figure,
  /** How often two reviewers of one pair gave the same verdict. */
  reviewerAgreement: orNull(Interval),
  /** From pairs that a reviewer met again with the sides swapped. */
  reviewerPosition: orNull(z.strictObject({ repeats: Count, consistency: z.number(), leftAdvantage: z.number() })),
  segments: z.array(SliceName.extend({ pairs: Count, preference: Preference })),
  operations: z.partialRecord(Operation, Estimate),
  /** Each side's own figure, behind an operation that compares them. */
  levels: z.partialRecord(Operation, z.strictObject({ production: z.number(), candidate: z.number() })).default({}),
  /** Pairs that failed each deterministic check, out of those on which the side answered. */
  answerChecks: z
    .array(z.strictObject({ key: z.string(), critical: z.boolean(), production: Count, candidate: Count }))
    .default([]),
  answered: orNull(z.strictObject({ production: Count, candidate: Count })),
  /** The candidate's critical failures. With none standing, `upperRate` is how common they could still be. */
  critical: orNull(
    z.strictObject({ confirmed: Count, awaiting: Count, dismissed: Count, units: Count, upperRate: Figure }),
  ),
  /** What users later said of production's answers. It is never a label. */
  feedback: orNull(z.strictObject({ mean: Estimate, missingShare: z.number() })),
  /** The blind sample, decoded. Empty when the labels were imported. */
  sample: z.array(
    z.strictObject({ pair: z.string(), inclusion: z.number(), verdicts: z.array(HumanVerdict), score: z.number() }),
  ),
});
export type ShadowAnalysis = z.infer<typeof ShadowAnalysis>;
