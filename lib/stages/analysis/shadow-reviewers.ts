import type { ShadowAnalysis } from "@/lib/contracts/shadow-record";
import { scoreOf } from "@/lib/rules/verdicts";
import { ordinalAlpha, positionEffect, wilson } from "@/lib/stats/agreement";
import { sum } from "@/lib/stats/arithmetic";
import type { Labelling } from "./shadow-labels";

export type Reviewers = Pick<ShadowAnalysis, "reviewerAlpha" | "reviewerAgreement" | "reviewerPosition">;

/** The share of the ways to pick two of the scores in which they are equal. */
function concord(scores: number[]): number {
  return (
    sum(scores, (score) => scores.filter((other) => other === score).length - 1) / (scores.length * (scores.length - 1))
  );
}

/** How well reviewers agree with each other, and with themselves: the standard that a judge is held against. */
export function measureReviewers({ byPair, repeats }: Labelling, z: number): Reviewers {
  const opinions = [...byPair.values()]
    .map(({ independent }) => independent.filter((verdict) => verdict !== "abstain").map(scoreOf))
    .filter((scores) => scores.length > 1);
  const alpha = ordinalAlpha(opinions);
  const { consistency, firstSlotAdvantage } = positionEffect(repeats);
  return {
    reviewerAlpha: alpha.status === "estimated" ? alpha.alpha : null,
    reviewerAgreement:
      opinions.length > 0 ? wilson(sum(opinions, concord) / opinions.length, opinions.length, z) : null,
    reviewerPosition:
      repeats.length > 0 ? { repeats: repeats.length, consistency, leftAdvantage: firstSlotAdvantage } : null,
  };
}
