import { z } from "zod";
import type { Lineage } from "./forks";
import type { JudgeVerdict, Run, RunStatus, Side } from "./imports";
import { Name, Page } from "./primitives";
import type { Answer, Choice, Evidence, Json, Slot } from "./review";
import type { HumanVerdict } from "./shadow-record";

export type PairTexts = { erased: boolean; input: Json; evidence: Evidence[] } & Record<
  Side,
  Answer & { status: RunStatus }
>;

/** A verdict from the queue, as given and as decoded. */
export type QueueVerdict = {
  reviewer: string;
  leftSlot: Slot;
  choice: Choice | "skip";
  verdict: HumanVerdict | "skip";
  /** False for a repeat, a skip, and a verdict that came after the pair was settled. */
  counts: boolean;
  repeat: boolean;
  flagged: Side[];
  note: string | null;
};

/** Everything known of a pair, once its record is sealed. */
export type UnblindedPair = PairTexts & {
  id: string;
  unit: string;
  state: string;
  weight: number;
  attributes: Record<string, string>;
  candidateSlot: Slot | null;
  /** The label that the record used, and the probability that the pair was sampled. */
  label: { outcome: HumanVerdict | "split"; score: number; inclusion: number } | null;
  verdicts: (QueueVerdict | { reviewer: string; verdict: HumanVerdict; note: string | null })[];
  /** A judgment from a trial names it, and is no part of the record. */
  judgments: { judge: string; first: Side; verdict: JudgeVerdict; reason: string | null; trial: number | null }[];
  /** Of a live pair's halves, with each run as it was sent. */
  lineage: (Lineage & { side: Side })[];
  runs?: Record<Side, Run>;
  failures: { side: Side; check: string; detail: string }[];
};

export const PairFilter = z.object({
  show: z.enum(["labelled", "disagreements", "failures", "all"]).default("labelled"),
  /** Narrows the disagreements to those with one judge. */
  judge: Name.optional(),
  page: Page,
});
export type PairFilter = z.infer<typeof PairFilter>;
