import { z } from "zod";
import type { PairTexts } from "./pairs";
import { Name, Ordinal, Prose } from "./primitives";
import type { Reason } from "./refusal";

export const Triage = z
  .strictObject({
    ruling: z.enum(["confirmed", "dismissed"]),
    reason: Prose,
    ids: z.array(Ordinal).min(1).max(1000).optional(),
    /** Every failure of this check that awaits triage. */
    check: Name.optional(),
  })
  .refine(({ ids, check }) => !ids !== !check, "needs either ids or check");
export type Triage = z.infer<typeof Triage>;

export type FailureCounts = Record<Triage["ruling"] | "awaiting", number>;

export type CriticalFailure = {
  id: number;
  pair: string;
  check: string;
  detail: string;
  productionFailsToo: boolean;
  withdrawn: boolean;
  triage: { ruling: Triage["ruling"]; reason: string; by: string } | null;
  texts: PairTexts;
};

export type FailureList = {
  failures: CriticalFailure[];
  pages: number;
  awaiting: { check: string; count: number }[];
  whyNot: Record<Triage["ruling"], Reason | null>;
};
