import type { Definition, PlanIssue } from "./definition";
import type { FieldError } from "./refusal";

/** What one criterion needs, in units or labels. */
export type Need = {
  title: string;
  /** Null when the plan says too little; `note` then says what is missing. */
  needed: number | null;
  /** At the planned size. */
  power: number | null;
  note: string;
};

/** A figure from past data, which the owner may write into the draft. */
export type Suggestion = { label: string; path: (string | number)[]; value: number };

export type Planner = {
  size: "units" | "labels";
  planned: number | null;
  targetPower: number;
  facts: Record<string, string>;
  needs: Need[];
  /** `powers` has an entry for each need. */
  curve: { size: number; powers: (number | null)[] }[];
  suggestions: Suggestion[];
};

/** `errors` keep a text from being a definition at all. */
export type Preview =
  { definition: null; errors: FieldError[] } | { definition: Definition; issues: PlanIssue[]; planner: Planner };
