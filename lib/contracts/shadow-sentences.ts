import type { ShadowDefinition } from "./shadow-definition";
import { formatCount, formatDuration, formatList, formatValue, OPERATIONS } from "./wording";

export function shadowSentences({ review, policy, judges, plan, unit }: ShadowDefinition): Record<string, string> {
  const limits = OPERATIONS.flatMap(({ policy: name, subject, scale }) => {
    const limit = policy[name];
    return limit === undefined ? [] : `${subject} is below ${formatValue(limit, scale)}`;
  });
  const preference = `preference for the candidate is above ${formatValue(policy.preferenceLowerBound, "share")}`;
  const calibrated = policy.requireCurrentJudge ? " Every judge's calibration must be current." : "";

  return {
    Comparison: `Production and the candidate answer the same requests, grouped by ${unit}. Users never see the candidate.`,
    Review:
      review.source === "imported"
        ? "Human labels are imported for every pair. Docket cannot verify that they were given blind."
        : `Reviewers judge a random sample of ${formatCount(review.labels)} pairs blind, ${formatValue(review.secondReviewShare, "share")} of them twice, within ${formatDuration(review.deadline)}.`,
    Rubric: review.rubric,
    Judges:
      judges.length > 0
        ? `Verdicts from ${formatList(judges.map(({ key }) => key))} are imported, and corrected by the labels.`
        : "None: the labels decide alone.",
    "Ships if": `With ${formatValue(1 - plan.alpha, "share")} confidence, ${formatList([preference, ...limits])}.${calibrated}`,
  };
}
