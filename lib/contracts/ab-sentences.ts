import type { AbDefinition } from "./ab-definition";
import type { AttributeRule, Metric, MetricContract } from "./metric";
import { formatCount, formatDuration, formatList, formatValue, nameOf, scalesOf } from "./wording";

export function describeRules(rules: AttributeRule[], type: "conjunction" | "disjunction"): string {
  return formatList(
    rules.map((rule) => `${rule.attribute} is ${formatList(rule.in, "disjunction")}`),
    type,
  );
}

function percentile(quantile: number): number {
  return Number((quantile * 100).toFixed(2));
}

function describeMeasure(metric: MetricContract): string {
  if (metric.type === "ratio") return `the total of “${metric.event}” over the total of “${metric.per}”`;
  if (metric.type === "quantile") return `the p${percentile(metric.quantile)} of “${metric.event}”`;
  const [event, over] = [`“${metric.event}”`, metric.above === undefined ? "" : ` above ${formatCount(metric.above)}`];
  if (metric.type === "proportion") return `the share of units with any ${event}${over}`;
  if (metric.type === "mean") return `the ${over ? "number" : "total"} of ${event}${over} for each unit`;
  return `the ${over ? "share" : "average"} of all ${event}${over}`;
}

export function describeMetric(metric: MetricContract): string {
  const within = metric.window ? `, within ${formatDuration(metric.window)} of first exposure` : "";
  const except = metric.exclude.length > 0 ? `, except where ${describeRules(metric.exclude, "disjunction")}` : "";
  return describeMeasure(metric) + within + except;
}

/** What is done to a metric's values before the arms are compared. Empty if nothing is. */
function describeAdjustments({ cap, covariate, prePeriod }: Metric): string {
  const capped = cap ? `, capped at the p${percentile(cap)} of all units` : "";
  if (!covariate && !prePeriod) return capped;
  const when = `${prePeriod ? `in the ${formatDuration(prePeriod)} ` : ""}before exposure`;
  return `${capped}, adjusted for ${covariate ? `“${covariate}”` : "the unit's own value"} ${when}`;
}

export function describePlannedMetric(metric: Metric): string {
  return describeMetric(metric) + describeAdjustments(metric);
}

function describeMargin(metric: Metric): string | null {
  const size = metric.margin
    ? formatValue(metric.margin, scalesOf(metric).effect)
    : metric.relativeMargin && formatValue(metric.relativeMargin, "change");
  return size ? `must not ${metric.better === "higher" ? "fall" : "rise"} by more than ${size.replace("+", "")}` : null;
}

function describeStopping({ traffic, plan }: AbDefinition): string {
  const runtime = plan.minimumRuntime
    ? ` Nothing ships on less than ${formatDuration(plan.minimumRuntime)} of traffic.`
    : "";
  const start = traffic === "imported" ? "the earliest exposure" : "the launch";
  const period = plan.duration
    ? ` Outcomes count from a unit's first exposure until ${formatDuration(plan.duration)} after ${start}.`
    : "";
  const sequence =
    plan.stopping === "confidence_sequence"
      ? " The intervals are a confidence sequence, which holds however often the data is looked at."
      : "";
  if (traffic === "imported") return `The data is analysed once, after the stop.${period}${sequence}${runtime}`;
  const looks =
    plan.looks === 1
      ? `once, ${plan.duration ? "at the end" : "at the planned size"}`
      : `at ${plan.looks} looks, evenly spaced in units, and an early look stops only on strong evidence`;
  return `The data is analysed ${looks}.${period}${sequence}${runtime}${plan.lateness ? ` Events may arrive ${formatDuration(plan.lateness)} late.` : ""}`;
}

export function abSentences(definition: AbDefinition): Record<string, string> {
  const { variants, metrics, plan, ramp, layer, unit } = definition;
  const totalWeight = variants.reduce((total, { weight }) => total + weight, 0);
  const arms = variants.map(({ key, weight }) => `${key} (${formatValue(weight / totalWeight, "share")})`);
  const ofRole = (role: Metric["role"], demand: (metric: Metric) => string): string[] =>
    metrics
      .filter((metric) => metric.role === role)
      .map((metric) => `${nameOf(metric)} ${demand(metric)}. It is ${describePlannedMetric(metric)}.`);
  const improvement = (metric: Metric): string => {
    const least = plan.minimumEffect && formatValue(plan.minimumEffect, scalesOf(metric).effect).replace("+", "");
    return `must clearly ${metric.better === "higher" ? "rise" : "fall"}${least ? `, and ${least} is worth having` : ""}`;
  };
  const incidentsOf = (metric: Metric): string =>
    `${nameOf(metric)}${metric.toleratedRatio ? ` (over ${metric.toleratedRatio} times the control's rate)` : ""}`;
  const aborts = formatList(metrics.filter(({ abort }) => abort).map(incidentsOf), "disjunction");

  return {
    Comparison: `Each ${unit} gets ${formatList(arms, "disjunction")}. The first is the control.`,
    Layer: layer
      ? `Takes the units from ${formatValue(layer.from, "share")} to ${formatValue(layer.to, "share")} of “${layer.key}”, and shares none with another test there.`
      : "",
    Ramp: ramp
      .map(({ enrol, hold }) => `${formatValue(enrol, "share")}${hold ? ` for ${formatDuration(hold)}` : ""}`)
      .join(", then "),
    "Decided by": ofRole("primary", (metric) => describeMargin(metric) ?? improvement(metric)).join("\n"),
    Guardrails: ofRole("guardrail", (metric) => describeMargin(metric) ?? "has no margin yet").join("\n") || "None.",
    Aborts:
      aborts && definition.traffic !== "imported"
        ? `The test stops by itself if the treatment clearly has more of ${aborts}.`
        : "",
    "Also reported": (["secondary", "diagnostic"] as const)
      .flatMap((role) => ofRole(role, () => "decides nothing"))
      .join("\n"),
    Size: `${plan.units ? formatCount(plan.units) : "An unknown number of"} units in all, at ${formatValue(1 - plan.alpha, "share")} confidence and ${formatValue(plan.power, "share")} power.`,
    "Stopping rule": describeStopping(definition),
  };
}
