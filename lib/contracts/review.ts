import { z } from "zod";
import { Prose } from "./primitives";

export const Choice = z.enum(["left", "right", "tie", "abstain"]);
export type Choice = z.infer<typeof Choice>;

export const Claim = z.strictObject({ queue: z.uuid().optional(), count: z.int().min(1).max(100).default(1) });
export type Claim = z.infer<typeof Claim>;

export const Verdict = z.strictObject({ id: z.uuid(), choice: Choice, note: Prose.optional() });
export type Verdict = z.infer<typeof Verdict>;

export type Json = z.core.util.JSONType;
export type Slot = "a" | "b";
export type Evidence = { title: string; text: string };
export type ToolCall = { name: string; arguments: Json };
export type Answer = { output: Json; toolCalls: ToolCall[] };

/** All that the review stage knows of a pair. */
export type BlindPair = { input: Json; evidence: Evidence[]; rubric: string } & Record<Slot, Answer>;

export type ReviewItem = Omit<BlindPair, Slot> & { id: string; left: Answer; right: Answer };

/** With no items, `status` says why. */
export type Claimed = {
  items: ReviewItem[];
  status: "open" | "preparing" | "all_taken" | "none_left_for_you" | "finished";
};

/** `name` says nothing of the experiment. */
export type Queue = { id: string; name: string; pairs: number; reviewed: number; yours: number; waiting: number };
