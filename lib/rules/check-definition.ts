import type { AbDefinition, Definition, Metric, PlanIssue, ShadowDefinition } from "@/lib/contracts/definition";
import { formatCount } from "@/lib/contracts/wording";
import { MIN_LABELS } from "@/lib/stats/preference";
import { hasMargin, unitsNeeded } from "./planning";

type Issues = Generator<PlanIssue>;

function error(code: string, path: string, message: string): PlanIssue {
  return { level: "error", code, path, message };
}

function warning(code: string, path: string, message: string): PlanIssue {
  return { level: "warning", code, path, message };
}

function* checkMetric(definition: AbDefinition, metric: Metric, path: string): Issues {
  if (metric.role === "guardrail" && !hasMargin(metric)) {
    const fix = "Give it a margin or a relativeMargin: the most harm that you would accept.";
    yield error("guardrail-without-margin", `${path}.margin`, `The guardrail ${metric.key} could never pass. ${fix}`);
  }
  if (metric.margin !== undefined && metric.relativeMargin !== undefined) {
    yield error("two-margins", `${path}.margin`, `${metric.key} has both a margin and a relativeMargin. Keep one.`);
  }
  if (metric.type === "proportion" && (metric.margin ?? 0) >= 1) {
    const why = `A proportion cannot move by ${metric.margin}, so ${metric.key} could never fail.`;
    yield error("margin-too-wide", `${path}.margin`, `${why} Write one percentage point as 0.01.`);
  }

  const needed = metric.role === "primary" || metric.role === "guardrail" ? unitsNeeded(definition, metric) : null;
  const planned = definition.plan.units;
  if (needed && planned && needed > planned) {
    const why = `${metric.key} needs about ${formatCount(needed)} units and the plan has ${formatCount(planned)}, so it may well end inconclusive.`;
    yield warning(`underpowered:${metric.key}`, "plan.units", `${why} Plan more units, or ask about a larger effect.`);
  }
}

function* checkAb(definition: AbDefinition): Issues {
  const { metrics, plan } = definition;
  const primaries = metrics.filter(({ role }) => role === "primary");
  if (primaries.length !== 1) {
    const why = "A test is decided by one metric, chosen before the data.";
    yield error("one-primary", "metrics", `${why} Give exactly one the role primary; there are ${primaries.length}.`);
  }
  if (primaries[0] && !hasMargin(primaries[0]) && plan.minimumEffect === undefined) {
    const fix = "Set plan.minimumEffect to the smallest change in the primary metric that is worth shipping.";
    yield error("no-minimum-effect", "plan.minimumEffect", `The record could never call this test a failure. ${fix}`);
  } else if (primaries[0] && plan.units === undefined) {
    const fix =
      "Give plan.units, or a plan.baseline between 0 and 1 for a proportion, or the metric's sd for other types.";
    yield error("unsized", "plan.units", `The plan's size cannot be worked out. ${fix}`);
  }
  if (definition.traffic === "imported" && plan.looks !== 1) {
    yield error("imported-looks", "plan.looks", "Imported traffic has one look, after stop. Remove plan.looks.");
  }
  for (const [index, metric] of metrics.entries()) yield* checkMetric(definition, metric, `metrics[${index}]`);
}

function* checkShadow({ review, policy, judges }: ShadowDefinition): Issues {
  if (review.source === "queue" && review.labels < MIN_LABELS) {
    const why = `Under ${MIN_LABELS} labels give no interval, so the preference could never pass.`;
    yield error("too-few-labels", "review.labels", `${why} Plan at least ${MIN_LABELS}.`);
  }
  if (policy.requireCurrentJudge && judges.length === 0) {
    yield error(
      "no-judge",
      "judges",
      "The policy requires a current judge and names none. Add one, or drop the requirement.",
    );
  }
}

/** What stands between a well-formed definition and a sound plan. Each issue says why, and how to fix it. */
export function checkDefinition(definition: Definition): PlanIssue[] {
  const issues = [...(definition.kind === "ab" ? checkAb(definition) : checkShadow(definition))];
  if (definition.traffic !== "imported") {
    issues.push(error("live-traffic", "traffic", "Docket analyses imported files only. Set traffic: imported."));
  }
  return issues;
}

export function warningsOf(definition: Definition): PlanIssue[] {
  return checkDefinition(definition).filter(({ level }) => level === "warning");
}
