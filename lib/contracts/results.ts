import { z } from "zod";
import type { Definition } from "./definition";
import { Digest, Name } from "./primitives";
import type { Result } from "./record";
import type { Action } from "./record-parts";
import type { Reason } from "./refusal";
import { Decision, ExperimentFilter } from "./requests";

/** An address may leave out the digest's "sha256:". */
export const RecordAddress = z.object({
  digest: z
    .string()
    .transform((digest) => `sha256:${digest.replace(/^sha256:/, "")}`)
    .pipe(Digest),
});

export type DecisionEntry = Result["decisions"][number];

/** One of a version's records. */
export type LookLine = { number: number; digest: string; sealedAt: string };

/** What anyone who may open a record reads. `looks` holds all of the version's records, oldest first. */
export type Report = Pick<Result, "record" | "whySealIsBroken" | "decisions"> & { looks: LookLine[] };

/** What someone who is signed in reads. */
export type MemberReport = Report & Result & { whyNotShare: Reason | null };

const LONGEST_SHARE_DAYS = 90;

export const NewShareLink = z.strictObject({ name: Name, days: z.int().min(1).max(LONGEST_SHARE_DAYS).default(7) });
export type NewShareLink = z.infer<typeof NewShareLink>;

export type ShareLinkLine = { id: string; name: string; by: string; expiresAt: string };

export const DecisionFilter = ExperimentFilter.pick({ q: true, kind: true, page: true }).extend({
  action: z.enum([...Decision.shape.action.options, "override"]).optional(),
});
export type DecisionFilter = z.infer<typeof DecisionFilter>;

export type DecisionLine = DecisionEntry & {
  experiment: string;
  version: number;
  title: string;
  kind: Definition["kind"];
  digest: string;
  recommended: Action;
};

export function finalDecision({ decisions }: Pick<Report, "decisions">): DecisionEntry | undefined {
  return decisions.find(({ final }) => final);
}
