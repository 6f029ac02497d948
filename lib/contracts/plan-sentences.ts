import type { AbDefinition, Definition, Metric, ShadowDefinition } from "./definition";
import { formatCount, formatDuration, formatList, formatValue, OPERATIONS, scalesOf } from "./wording";

export function describeMetric(metric: Metric, unit: string): string {
  const within = metric.window ? ` within ${formatDuration(metric.window)} of first exposure` : "";
  switch (metric.type) {
    case "proportion":
      return `the share of ${unit} units with at least one ${metric.event}${within}`;
    case "mean":
      return `the total of ${metric.event} for each ${unit}${within}`;
    case "average":
      return `the average of all ${metric.event} values${within}`;
    case "ratio":
      return `the total of ${metric.event} over the total of ${metric.per}${within}`;
    case "quantile":
      return `the p${Number((metric.quantile * 100).toFixed(2))} of ${metric.event}${within}`;
  }
}

function describeMargin(metric: Metric): string | null {
  const size = metric.margin
    ? formatValue(metric.margin, scalesOf(metric).effect)
    : metric.relativeMargin && formatValue(metric.relativeMargin, "change");
  return size ? `must not ${metric.better === "higher" ? "fall" : "rise"} by more than ${size.replace("+", "")}` : null;
}

function abSentences({ variants, metrics, plan, unit }: AbDefinition): Record<string, string> {
  const totalWeight = variants.reduce((total, { weight }) => total + weight, 0);
  const arms = variants.map(({ key, weight }) => `${key} (${formatValue(weight / totalWeight, "share")})`);
  const ofRole = (role: Metric["role"], demand: (metric: Metric) => string): string[] =>
    metrics
      .filter((metric) => metric.role === role)
      .map((metric) => `${metric.key}, ${describeMetric(metric, unit)}, ${demand(metric)}.`);
  const improvement = (metric: Metric): string => {
    const least = plan.minimumEffect && formatValue(plan.minimumEffect, scalesOf(metric).effect).replace("+", "");
    return `must clearly ${metric.better === "higher" ? "rise" : "fall"}${least ? `. If it cannot be moving by ${least}, the change is rejected` : ""}`;
  };

  return {
    Comparison: `Each ${unit} gets one of ${formatList(arms, "disjunction")}. The control is ${variants[0]?.key}.`,
    "Decided by": ofRole("primary", (metric) => describeMargin(metric) ?? improvement(metric)).join("\n"),
    Guardrails: ofRole("guardrail", (metric) => describeMargin(metric) ?? "has no margin yet").join("\n") || "None.",
    "Also reported": (["secondary", "diagnostic"] as const)
      .flatMap((role) => ofRole(role, () => "decides nothing"))
      .join("\n"),
    Size: `${plan.units ? formatCount(plan.units) : "An unknown number of"} units in all, at ${formatValue(1 - plan.alpha, "share")} confidence and ${formatValue(plan.power, "share")} power.`,
  };
}

function shadowSentences({ review, policy, judges, plan, unit }: ShadowDefinition): Record<string, string> {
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

/** The whole plan, in the words that an approver signs and a stakeholder reads. Empty entries have nothing to say. */
export function planSentences(definition: Definition): Record<string, string> {
  const { hypothesis, segments, eligibility, owner, operator } = definition;
  return {
    Hypothesis: hypothesis,
    Eligible: formatList(eligibility.map((rule) => `${rule.attribute} is ${formatList(rule.in, "disjunction")}`)),
    ...(definition.kind === "ab" ? abSentences(definition) : shadowSentences(definition)),
    Segments: segments
      .map(
        ({ attribute, values, exploratory }) =>
          `By ${attribute} (${values.join(", ")}): ${exploratory ? "exploratory, and decides nothing" : "clear harm in any one blocks shipping"}.`,
      )
      .join("\n"),
    Data:
      definition.traffic === "imported" ? "Imported from files, and analysed once, after the stop." : "Live traffic.",
    People: [owner && `Owned by ${owner}.`, operator && `Operated by ${operator}.`].filter(Boolean).join(" "),
  };
}
