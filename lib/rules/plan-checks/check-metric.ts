import type { AbDefinition } from "@/lib/contracts/ab-definition";
import type { Metric } from "@/lib/contracts/metric";
import { formatCount, formatValue, nameOf, plural, scalesOf } from "@/lib/contracts/wording";
import { MIN_UNITS } from "@/lib/stats/comparison";
import { criticalValue } from "@/lib/stats/distributions";
import { canCompareFewUnits } from "@/lib/stats/few-units";
import { compareProportions } from "@/lib/stats/proportions";
import { readEffect } from "../boundaries";
import { alphaAtLastLook, baselineOf, hasMargin, narrowestSplit, sizeMetric } from "../planning";
import { checkAdjustments } from "./check-adjustments";
import { error, type Issues, warning } from "./issues";
import { grainOf } from "./units";

function isShare(metric: Metric): boolean {
  return scalesOf(metric).value === "share";
}

function* checkUnit({ unit: assigned }: AbDefinition, metric: Metric, path: string): Issues {
  const unit = metric.unit ?? assigned;
  if (unit.toLowerCase() === assigned.toLowerCase()) return;
  const what = `${nameOf(metric)} is aggregated by ${unit}, and the test assigns by ${assigned}.`;
  if ((grainOf(unit) ?? NaN) < (grainOf(assigned) ?? NaN)) {
    const why = `${what} Counting each ${unit} as independent would make its interval falsely narrow.`;
    yield error(
      "below-assignment-unit",
      `${path}.unit`,
      why,
      `Aggregate by ${assigned}; the types average and ratio still give a figure for each ${unit}.`,
    );
  } else {
    yield error(
      "other-unit",
      `${path}.unit`,
      `${what} Only what was randomised can be compared.`,
      `Aggregate by ${assigned}, or assign by ${unit}.`,
    );
  }
}

function* checkMargin(metric: Metric, path: string): Issues {
  const name = nameOf(metric);
  if (metric.role === "guardrail" && !hasMargin(metric)) {
    yield error(
      "no-margin",
      `${path}.margin`,
      `The guardrail ${name} has nothing to pass.`,
      "Give it a margin or a relativeMargin: the most harm that you would accept.",
    );
  }
  if (metric.margin !== undefined && metric.relativeMargin !== undefined) {
    yield error("two-margins", `${path}.margin`, `${name} has both a margin and a relativeMargin.`, "Keep one.");
  }
  if ((metric.relativeMargin ?? 0) >= 1) {
    const why = `${name} may get ${formatValue(metric.relativeMargin ?? 0, "share")} worse and still pass.`;
    yield warning(
      `wide-margin:${metric.key}`,
      `${path}.relativeMargin`,
      why,
      "If you meant a percentage, write 10% as 0.1.",
    );
  }
  if (isShare(metric) && (metric.margin ?? 0) >= 1) {
    yield error(
      "margin-too-wide",
      `${path}.margin`,
      `A share cannot move by ${metric.margin}, so ${name} could never fail.`,
      "Write one percentage point as 0.01.",
    );
  }
}

/** What to do instead, if the criterion cannot pass even should the treatment be flawless. */
function remedyIfHopeless(definition: AbDefinition, metric: Metric, treated: number, controls: number): string | null {
  const { unit } = definition;
  const z = criticalValue(alphaAtLastLook(definition));
  const isFew = Math.min(treated, controls) < MIN_UNITS;
  const finer = "assign by a finer unit, such as user or session";

  if (metric.type === "quantile") {
    return isFew
      ? `A quantile needs ${MIN_UNITS} units an arm. Use a slow-request share in its place (type average, with above), or ${finer}.`
      : null;
  }
  if (metric.type !== "proportion") {
    if (isFew && !canCompareFewUnits(treated, controls, z)) return `Plan more units, or ${finer}.`;
    return isFew && metric.relativeMargin ? "So few units give no relative change. Use an absolute margin." : null;
  }

  const flawless = metric.better === "higher" ? 1 : 0;
  const baseline = baselineOf(definition, metric) ?? (metric.margin === undefined ? 1 - flawless : flawless);
  const best = compareProportions(
    { units: treated, events: treated * flawless },
    { units: controls, events: Math.round(controls * baseline) },
    z,
  );
  const reading = best.status === "estimated" ? readEffect(metric, best) : null;
  if (reading && (reading.margin ? reading.margin.outcome === "pass" : reading.direction === "better")) return null;
  return `Measure a rate for each ${unit} instead (type average or ratio), ${hasMargin(metric) ? "widen the margin, " : ""}plan more units, or ${finer}.`;
}

function* checkSize(definition: AbDefinition, metric: Metric, path: string, units: number): Issues {
  const split = narrowestSplit(definition);
  const remedy = remedyIfHopeless(
    definition,
    metric,
    Math.round(units * split.treatment),
    Math.round(units * split.control),
  );
  if (remedy) {
    yield error(
      "cannot-pass",
      path,
      `With ${plural(units, "unit")}, ${nameOf(metric)} cannot pass even if the treatment is flawless.`,
      remedy,
    );
    return;
  }
  // Without a baseline, a proportion is sized at the kindest one: a plan too small for that is too small for any.
  const kindest = (metric.better === "higher") === hasMargin(metric) ? 1 : 0;
  const isKnown = baselineOf(definition, metric) !== undefined || metric.type !== "proportion";
  const sizing = sizeMetric(definition, isKnown || metric.relativeMargin ? metric : { ...metric, baseline: kindest });
  if (sizing && sizing.needed > units) {
    const why = `${nameOf(metric)} needs ${isKnown ? "about" : "at least"} ${formatCount(sizing.needed)} units. The planned ${formatCount(units)} give it ${isKnown ? "only" : "at most"} a ${formatValue(sizing.powerAt(units), "share")} chance of being settled.`;
    yield warning(
      `underpowered:${metric.key}`,
      "plan.units",
      why,
      `Plan more units, or ${hasMargin(metric) ? "widen its margin" : "look for a larger effect"}.`,
    );
  }
}

export function* checkMetric(definition: AbDefinition, metric: Metric, path: string): Issues {
  yield* checkUnit(definition, metric, path);
  yield* checkMargin(metric, path);
  yield* checkAdjustments(definition, metric, path);

  const baseline = baselineOf(definition, metric) ?? 0;
  const effect = metric.role === "primary" ? (definition.plan.minimumEffect ?? 0) : 0;
  if (isShare(metric) && (baseline < 0 || baseline > 1 || effect >= 1)) {
    const field =
      effect >= 1 ? "plan.minimumEffect" : metric.baseline === undefined ? "plan.baseline" : `${path}.baseline`;
    yield error("not-a-share", field, `${nameOf(metric)} is a share, and stays between 0 and 1.`, "Write 60% as 0.6.");
    return;
  }

  const isDeciding = metric.role === "primary" || (metric.role === "guardrail" && hasMargin(metric));
  if (isDeciding && definition.plan.units) yield* checkSize(definition, metric, path, definition.plan.units);
  if (metric.role === "primary" && metric.class === "engagement") {
    const why = `${nameOf(metric)} measures engagement, which moves both when people are helped and when they are stuck.`;
    yield warning(
      "engagement-primary",
      `${path}.role`,
      why,
      "Decide by a task or user outcome, and keep this as a secondary metric.",
    );
  }
  if (metric.abort && (metric.type !== "proportion" || metric.better !== "lower")) {
    const why = `An abort rule counts units with an incident, and ${nameOf(metric)} does not.`;
    yield error(
      "abort-needs-incidents",
      `${path}.abort`,
      why,
      "Use a proportion where lower is better; `above` turns a slow or costly request into an incident.",
    );
  }
  if (metric.toleratedRatio !== undefined && !metric.abort) {
    const why = `${nameOf(metric)} has no abort rule to tolerate anything.`;
    yield error("ratio-without-abort", `${path}.toleratedRatio`, why, "Set abort: true, or remove toleratedRatio.");
  }
  if (definition.traffic !== "imported" && !metric.window && !definition.plan.duration) {
    yield error(
      "no-window",
      `${path}.window`,
      `On live traffic, ${nameOf(metric)} would never be complete.`,
      "Give it a window, such as 3d.",
    );
  }
}
