import { describeRules } from "./ab-sentences";
import type { AnswerCheck } from "./checks";
import { DEFAULT_PROMPT, type Judge } from "./judge";
import type { ShadowDefinition } from "./shadow-definition";
import { formatCount, formatDuration, formatList, formatUsd, formatValue, OPERATIONS, plural } from "./wording";
import { STOP_CONDITIONS } from "./safety";

function describeReview({ review }: ShadowDefinition): string {
  if (review.source === "imported")
    return "Human labels are imported for every pair. Docket cannot verify that they were given blind.";
  return [
    `Reviewers judge a random sample of ${formatCount(review.labels)} pairs blind, ${formatValue(review.secondReviewShare, "share")} of them twice, within ${formatDuration(review.deadline)}.`,
    (review.looks ?? 1) > 1 &&
      `The labels are analysed at ${review.looks} looks, and an early one ends the review only on strong evidence.`,
    review.repeatShare > 0 && `${formatValue(review.repeatShare, "share")} return with the sides swapped.`,
    review.oversample?.length &&
      `Pairs are sampled twice as often where ${describeRules(review.oversample, "disjunction")}.`,
    review.reviewers && `Only ${formatList(review.reviewers)} may review.`,
  ]
    .filter(Boolean)
    .join(" ");
}

function safetySentences({ safety, sampling, plan }: ShadowDefinition): Record<string, string> {
  if (!safety) return {};
  const { flows, fields, quota } = safety;
  const share = (rate = 0): string => formatValue(rate, "share");
  const strata = Object.entries(sampling?.strata ?? {}).map(([stratum, rate]) => `${share(rate)} of ${stratum}`);
  const never = flows.excluded.length > 0 ? `, and never in ${formatList(flows.excluded, "disjunction")}` : "";
  return {
    Copied: `${share(sampling?.rate)} of requests${strata.length > 0 ? ` (${strata.join(", ")})` : ""} in ${formatList(flows.eligible)}${never}. Only ${formatList(fields)}, the evidence and the tools' results.`,
    Privacy: safety.privacy,
    Storage: `${safety.storage}\nDocket erases the text ${formatDuration(safety.retention)} after the launch.`,
    Quota: `${formatCount(quota.daily)} pairs a day. In each process, ${quota.concurrency} at a time and ${formatCount(quota.queue)} waiting, for ${formatCount(quota.timeoutMs)} ms each.`,
    Isolation: `Attested: the candidate has its own ${formatList(Object.keys(safety.isolation))}.`,
    "Stops at once": `On ${formatList([...Object.values(STOP_CONDITIONS), ...safety.stopConditions], "disjunction")}.`,
    Size: `${formatCount(plan.pairs ?? 0)} pairs, over at least ${formatDuration(plan.minimumRuntime ?? "0d")}.`,
  };
}

function describeJudge(judge: Judge): string {
  if (judge.source === "imported") return `${judge.key}: its verdicts are imported, and corrected by the labels.`;
  const prompt = judge.prompt === DEFAULT_PROMPT ? "Docket's prompt" : "a prompt of its own";
  return `${judge.key}: the pairs are sent to ${judge.model} at ${judge.connection}, in both orders, with ${prompt}, for at most ${formatUsd(judge.maxSpendUsd)}. The labels correct it.`;
}

function describeDemand(check: AnswerCheck): string {
  switch (check.type) {
    case "schema":
      return "the output fits a JSON Schema";
    case "tools":
      return check.allow.length > 0
        ? `no tool is called but ${formatList(check.allow, "disjunction")}`
        : "no tool is called";
    case "arguments":
      return `the arguments of ${check.tool} fit a JSON Schema`;
    case "order":
      return `${check.tool} is called only after ${check.after}`;
    case "forbidden":
      return `nothing matches ${check.pattern}`;
    case "citations":
      return `at least ${plural(check.atLeast, "passage")} of the evidence, and nothing else, is cited`;
  }
}

export function shadowSentences(definition: ShadowDefinition): Record<string, string> {
  const { review, policy, judges, checks = [], feedback, plan, unit } = definition;
  const limits = OPERATIONS.flatMap(({ policy: name, subject, scale }) => {
    const limit = policy[name];
    return limit === undefined ? [] : `${subject} is below ${formatValue(limit, scale)}`;
  });
  const preference = `preference for the candidate is above ${formatValue(policy.preferenceLowerBound, "share")}`;
  const calibrated = policy.requireCurrentJudge ? " Every judge's calibration must be current." : "";

  return {
    Comparison: `Production and the candidate answer the same requests, grouped by ${unit}. Users never see the candidate.`,
    ...safetySentences(definition),
    Review: describeReview(definition),
    Rubric: review.rubric,
    Judges: judges.map(describeJudge).join("\n") || "None: the labels decide alone.",
    Checks: checks
      .map((check) => `${check.key}${check.critical ? " (critical)" : ""}: ${describeDemand(check)}.`)
      .join("\n"),
    Feedback: feedback
      ? `What users say within ${formatDuration(feedback.window)} is reported apart, and decides nothing.`
      : "",
    "Ships if": `With ${formatValue(1 - plan.alpha, "share")} confidence, ${formatList([preference, ...limits])}.${calibrated} No critical failure may stand.`,
  };
}
