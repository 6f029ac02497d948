import { z } from "zod";
import { Prose } from "./primitives";

export const Choice = z.enum(["left", "right", "tie", "abstain"]);
export type Choice = z.infer<typeof Choice>;

export const Claim = z.strictObject({ queue: z.uuid().optional(), count: z.int().min(1).max(100).default(1) });
export type Claim = z.infer<typeof Claim>;

export const Position = z.enum(["left", "right"]);
export type Position = z.infer<typeof Position>;

export const Verdict = z.strictObject({
  id: z.uuid(),
  /** `skip` passes the pair to others. `undo` takes back what was said of it. */
  choice: z.enum([...Choice.options, "skip", "undo"]),
  note: Prose.optional(),
  /** The answers that have a critical problem. */
  flags: z.array(Position).max(2).optional(),
  /** The highest stands, in whatever order requests arrive. Without it, a verdict cannot replace another. */
  revision: z.int().min(0).max(1000).optional(),
  /** Keeps a finished review open this long, so that its last verdict can be undone too. */
  undoSeconds: z.int().min(0).max(60).optional(),
});
export type Verdict = z.infer<typeof Verdict>;

export type Json = z.core.util.JSONType;
export type Slot = "a" | "b";
export type Evidence = { title: string; text: string };
export type ToolCall = { name: string; arguments: Json };
export type Answer = { output: Json; toolCalls: ToolCall[] };

/** All that the review stage and a judge know of a pair. */
export type BlindPair = { input: Json; evidence: Evidence[]; rubric: string } & Record<Slot, Answer>;

/** `revision` is the one that the next verdict on this item should carry. */
export type ReviewItem = Omit<BlindPair, Slot> & { id: string; revision: number } & Record<Position, Answer>;

/** With no items, `status` says why. */
export type Claimed = {
  items: ReviewItem[];
  status: "open" | "preparing" | "all_taken" | "none_left_for_you" | "finished";
};

/** `name` says nothing of the experiment. */
export type Queue = { id: string; name: string; pairs: number; reviewed: number; yours: number; waiting: number };
