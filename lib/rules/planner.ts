import type { AbDefinition } from "@/lib/contracts/ab-definition";
import type { Definition } from "@/lib/contracts/definition";
import type { ShadowDefinition } from "@/lib/contracts/shadow-definition";
import type { Metric } from "@/lib/contracts/metric";
import type { Need, Planner } from "@/lib/contracts/planner";
import { formatCount, nameOf, plural } from "@/lib/contracts/wording";
import { lookTargets } from "./looks";
import { daysOf, daysToEnrol, decidingMetrics, hasMargin, sizeMetric, type Sizing } from "./planning";
import { expectedVerdicts, leastPairs, plannedLabels, sizeReview } from "./shadow-planning";

const CURVE_POINTS = 40;
const ASSUMED_SECONDS_PER_VERDICT = 60;

type Criterion = { title: string; sizing: Sizing | null; note: string };
type Sized = Omit<Planner, "suggestions">;

function curveOf(criteria: Criterion[], planned: number | null): Pick<Planner, "planned" | "needs" | "curve"> {
  const reach = 1.5 * Math.max(planned ?? 0, ...criteria.map(({ sizing }) => sizing?.needed ?? 0));
  const sizes = Array.from({ length: CURVE_POINTS }, (_, index) => Math.ceil((reach * (index + 1)) / CURVE_POINTS));
  return {
    planned,
    needs: criteria.map(({ title, sizing, note }): Need => ({
      title,
      note,
      needed: sizing?.needed ?? null,
      power: sizing && planned ? sizing.powerAt(planned) : null,
    })),
    curve: criteria.some(({ sizing }) => sizing)
      ? sizes.map((size) => ({ size, powers: criteria.map(({ sizing }) => sizing?.powerAt(size) ?? null) }))
      : [],
  };
}

function whatSizingLacks(metric: Metric): string {
  const effect = metric.role === "primary" && !hasMargin(metric) ? "a minimum effect" : "a margin";
  if (metric.type === "proportion") return `Give a baseline and ${effect}.`;
  return `Give ${metric.relativeMargin ? "a baseline" : effect} and a standard deviation.`;
}

function planAb(definition: AbDefinition): Sized {
  const { plan, metrics } = definition;
  const waitDays = Math.max(...metrics.map(({ window }) => daysOf(window))) + daysOf(plan.lateness);
  const daysFor = (units: number): string => {
    const days = plan.duration ? daysOf(plan.duration) : daysToEnrol(definition, units);
    return days === null ? "" : plural(Math.ceil(Math.max(days, daysOf(plan.minimumRuntime)) + waitDays), "day");
  };
  const criteria = decidingMetrics(definition).map((metric) => {
    const sizing = sizeMetric(definition, metric);
    if (!sizing) return { title: nameOf(metric), sizing, note: whatSizingLacks(metric) };
    return { title: nameOf(metric), sizing, note: plan.duration ? "" : daysFor(sizing.needed) };
  });
  const [firstLook, ...laterLooks] = lookTargets(definition);

  return {
    size: "units",
    targetPower: plan.power,
    facts: {
      ...(plan.units && { Units: formatCount(plan.units) }),
      ...(firstLook &&
        laterLooks.length > 0 && { Looks: `${laterLooks.length + 1}, every ${plural(firstLook, "unit")}` }),
      ...((plan.units ?? plan.duration) && { "Until the record": daysFor(plan.units ?? 0) || "Give units a day" }),
    },
    ...curveOf(criteria, plan.units ?? null),
  };
}

function planShadow(definition: ShadowDefinition, secondsPerVerdict: number): Sized {
  const { plan, review } = definition;
  const usesQueue = review.source === "queue";
  const sizing = sizeReview(definition);
  const least = Math.max(usesQueue ? review.labels : (sizing?.needed ?? 0), ...Object.values(leastPairs(definition)));
  const labels = plannedLabels(definition);
  const hours = (expectedVerdicts(definition) * secondsPerVerdict) / 3600;
  const criterion = {
    title: "Preference",
    sizing,
    note: sizing ? "A good judge makes do with fewer." : "Give an expected preference above the bound.",
  };

  return {
    size: "labels",
    targetPower: plan.power,
    facts: {
      Pairs: `${plan.pairs ? `${formatCount(plan.pairs)}; needs` : "At least"} ${formatCount(least)}`,
      ...(usesQueue && {
        Labels: formatCount(labels),
        "Reviewer hours": `${hours.toFixed(1)}, at ${Math.round(secondsPerVerdict)} s a pair`,
      }),
    },
    ...curveOf([criterion], Number.isFinite(labels) ? labels : null),
  };
}

export function sizePlan(definition: Definition, secondsPerVerdict: number | null): Sized {
  return definition.kind === "ab"
    ? planAb(definition)
    : planShadow(definition, secondsPerVerdict ?? ASSUMED_SECONDS_PER_VERDICT);
}
