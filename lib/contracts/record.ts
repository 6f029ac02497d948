import { z } from "zod";
import { AbDefinition, ShadowDefinition } from "./definition";
import { Count, Digest, Interval, Timestamp, Unsupported } from "./primitives";
import type { Reason } from "./refusal";

export const Action = z.enum(["ship", "reject", "gather_more", "investigate"]);
export type Action = z.infer<typeof Action>;

export const Check = z.strictObject({
  key: z.string(),
  title: z.string(),
  status: z.enum(["pass", "warn", "fail"]),
  message: z.string(),
});
export type Check = z.infer<typeof Check>;

/** Where an interval lies against a boundary: wholly on the good side, wholly on the bad side, or across it. */
export const Outcome = z.enum(["pass", "fail", "inconclusive"]);
export type Outcome = z.infer<typeof Outcome>;

export const Criterion = z.strictObject({
  key: z.string(),
  variant: z.string().nullable(),
  title: z.string(),
  status: z.enum([...Outcome.options, "not_checked"]),
  message: z.string(),
});
export type Criterion = z.infer<typeof Criterion>;

export const Recommendation = z.strictObject({
  action: Action,
  /** The treatment to ship, in an A/B record that ships one. */
  variant: z.string().nullable(),
  summary: z.string(),
  criteria: z.array(Criterion),
});
export type Recommendation = z.infer<typeof Recommendation>;

/** A denominator and the named states that add up to it. */
export const Tally = z.strictObject({
  key: z.string(),
  title: z.string(),
  total: Count,
  states: z.array(
    z.strictObject({ key: z.string(), label: z.string(), count: Count, weighted: z.number().optional() }),
  ),
});
export type Tally = z.infer<typeof Tally>;

const SliceName = z.strictObject({ attribute: z.string(), value: z.string(), exploratory: z.boolean() });
const NoEstimate = z.strictObject({ status: z.enum([...Unsupported.options, "withheld"]) });
export type NoEstimate = z.infer<typeof NoEstimate>;

const findingSubject = { metric: z.string(), variant: z.string(), segment: SliceName.nullable() };
const Sums = z.record(z.string(), z.number());

export const EstimatedFinding = z.strictObject({
  ...findingSubject,
  status: z.literal("estimated"),
  confidence: z.number(),
  /** With few units, each counts equally, so the values are those of the average unit. */
  fewUnits: z.boolean(),
  controlValue: z.number(),
  variantValue: z.number(),
  effect: Interval,
  lift: Interval.nullable(),
  direction: z.enum(["better", "worse", "unclear"]),
  margin: z.strictObject({ scale: z.enum(["effect", "lift"]), boundary: z.number(), outcome: Outcome }).nullable(),
  sums: z.strictObject({ control: Sums, variant: Sums }),
});
export type EstimatedFinding = z.infer<typeof EstimatedFinding>;

export const Finding = z.discriminatedUnion("status", [EstimatedFinding, NoEstimate.extend(findingSubject)]);
export type Finding = z.infer<typeof Finding>;

const UnitsByArm = z.record(z.string(), Count);
const analysisFields = { checks: z.array(Check), recommendation: Recommendation, tallies: z.array(Tally) };

export const AbAnalysis = z.strictObject({
  kind: z.literal("ab"),
  definition: AbDefinition,
  ...analysisFields,
  units: UnitsByArm,
  /** From the earliest first exposure to the latest. Null when the files gave no times. */
  exposureDays: z.number().nullable(),
  arms: z.array(
    z.strictObject({
      variant: z.string(),
      share: z.number(),
      plannedShare: z.number(),
      /** Null for the control. */
      action: Action.nullable(),
    }),
  ),
  segments: z.array(SliceName.extend({ units: UnitsByArm })),
  findings: z.array(Finding),
});
export type AbAnalysis = z.infer<typeof AbAnalysis>;

export const Estimate = z.discriminatedUnion("status", [
  Interval.extend({ status: z.literal("estimated") }),
  NoEstimate,
]);
export type Estimate = z.infer<typeof Estimate>;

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

export const JudgeReport = z.strictObject({
  key: z.string(),
  judgeOnlyPreference: z.number().nullable(),
  invalid: Count,
  missing: Count,
  labels: Count,
  agreement: z.number().nullable(),
  agreementInterval: Interval.nullable(),
  kappa: z.number().nullable(),
  kappaSe: z.number().nullable(),
  positionConsistency: z.number().nullable(),
  firstSlotAdvantage: z.number().nullable(),
  current: z.boolean(),
  message: z.string(),
});
export type JudgeReport = z.infer<typeof JudgeReport>;

export const HumanVerdict = z.enum(["candidate", "production", "tie", "abstain"]);
export type HumanVerdict = z.infer<typeof HumanVerdict>;

export const ShadowAnalysis = z.strictObject({
  kind: z.literal("shadow"),
  definition: ShadowDefinition,
  ...analysisFields,
  pairs: Count,
  units: Count,
  preference: Preference,
  humanOnlyPreference: Preference,
  judges: z.array(JudgeReport),
  reviewerAlpha: z.number().nullable(),
  segments: z.array(SliceName.extend({ pairs: Count, preference: Preference })),
  /** Only the boundaries that the policy declares. */
  operations: z.partialRecord(z.enum(["errorRate", "p95LatencyIncrease", "costRatio"]), Estimate),
  /** The blind sample, decoded. Empty when the labels were imported. */
  sample: z.array(
    z.strictObject({ pair: z.string(), inclusion: z.number(), verdicts: z.array(HumanVerdict), score: z.number() }),
  ),
});
export type ShadowAnalysis = z.infer<typeof ShadowAnalysis>;

const Act = z.strictObject({ by: z.string(), at: Timestamp });

export const Provenance = z.strictObject({
  format: z.literal(1),
  experiment: z.string(),
  version: z.int(),
  definitionDigest: Digest,
  look: z.strictObject({ number: z.int(), final: z.boolean(), cutoff: Timestamp }),
  retrospective: z.boolean(),
  sealedAt: Timestamp,
  launchedAt: Timestamp,
  killed: z.boolean(),
  editors: z.array(z.string()),
  approvals: z.array(Act),
  /** True when the second-person rules were lifted for this version. */
  solo: z.boolean(),
  imports: z.array(Act.extend({ file: z.string(), kind: z.string(), rows: Count, withdrawn: z.boolean() })),
  earlierVersions: z.array(z.strictObject({ version: z.int(), recommendation: Action.nullable() })),
});
export type Provenance = z.infer<typeof Provenance>;

export const RecordBody = z.discriminatedUnion("kind", [
  Provenance.extend(AbAnalysis.shape),
  Provenance.extend(ShadowAnalysis.shape),
]);
export type RecordBody = z.infer<typeof RecordBody>;

export const Seal = z.strictObject({ digest: Digest, previous: Digest.nullable(), signature: z.base64() });
export type Seal = z.infer<typeof Seal>;

export type SealedRecord = RecordBody & { seal: Seal };

/** A record, and what has happened to it since. */
export type Result = {
  record: SealedRecord;
  /** Set when the record is shown without its configurations. */
  whyHidden: Reason | null;
  whySealIsBroken: string | null;
  decisions: {
    action: Action;
    variant: string | null;
    reason: string;
    override: boolean;
    final: boolean;
    by: string;
    at: string;
  }[];
  whyNotDecide: Reason | null;
};
