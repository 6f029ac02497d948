import { z } from "zod";
import { AbAnalysis } from "./ab-record";
import { Count, Digest, Timestamp } from "./primitives";
import { Action } from "./record-parts";
import type { Reason } from "./refusal";
import { ShadowAnalysis } from "./shadow-record";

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
