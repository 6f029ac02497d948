import type { AbDefinition } from "@/lib/contracts/ab-definition";
import { type Definition, type Slice, slicesOf } from "@/lib/contracts/definition";
import { isAdjusted, type Metric } from "@/lib/contracts/metric";
import { durationMs } from "@/lib/contracts/primitives";
import { sum } from "@/lib/stats/arithmetic";
import { upperTail } from "@/lib/stats/distributions";
import { powerAt, sampleFor, type Signal, signalOfMeans, signalOfProportions } from "@/lib/stats/sample-size";
import { sequenceBoundary } from "@/lib/stats/sequential";

export function plannedShares({ variants }: AbDefinition): number[] {
  const total = sum(variants, ({ weight }) => weight);
  return variants.map(({ weight }) => weight / total);
}

/** Bonferroni: each treatment is compared with the control at its share of α. */
export function alphaPerTreatment({ plan, variants }: AbDefinition): number {
  return plan.alpha / (variants.length - 1);
}

/** Registered slices share α among themselves, apart from the overall result. Exploratory ones decide nothing. */
export function familySize(definition: Definition, slice: Slice | null): number {
  return !slice || slice.exploratory ? 1 : slicesOf(definition).filter(({ exploratory }) => !exploratory).length;
}

export function primaryOf({ metrics }: AbDefinition): Metric | undefined {
  return metrics.find(({ role }) => role === "primary");
}

export function hasMargin(metric: Metric): boolean {
  return metric.margin !== undefined || metric.relativeMargin !== undefined;
}

/** The α of a single test that is as hard to pass as the plan's last look. */
export function alphaAtLastLook(definition: AbDefinition): number {
  const alpha = alphaPerTreatment(definition);
  return definition.plan.stopping === "confidence_sequence" ? 2 * upperTail(sequenceBoundary(1, alpha)) : alpha;
}

/** Looking several times costs about this much more sample. */
const SEQUENTIAL_COST = 1.02;

/** How much a criterion needs, and how likely it is to be settled by a given amount. */
export type Sizing = { needed: number; powerAt: (size: number) => number };

export function decidingMetrics({ metrics }: AbDefinition): Metric[] {
  return metrics.filter(({ role }) => role === "primary" || role === "guardrail");
}

export function baselineOf({ plan }: AbDefinition, metric: Metric): number | undefined {
  return metric.baseline ?? (metric.role === "primary" ? plan.baseline : undefined);
}

/** The shares of the control and of the smallest treatment, which is the hardest to tell from it. */
export function narrowestSplit(definition: AbDefinition): { control: number; treatment: number } {
  const [control = 0, ...treatments] = plannedShares(definition);
  return { control, treatment: Math.min(...treatments) };
}

function signalOf(definition: AbDefinition, metric: Metric, k: number): Signal | null {
  const baseline = baselineOf(definition, metric);
  const margin = metric.margin ?? (metric.relativeMargin && baseline && Math.abs(metric.relativeMargin * baseline));
  const effect = hasMargin(metric) ? margin : metric.role === "primary" && definition.plan.minimumEffect;
  if (!effect) return null;
  if (metric.type !== "proportion") {
    const explained = metric.type === "mean" && isAdjusted(metric) ? (metric.correlation ?? 0) ** 2 : 0;
    return metric.sd ? signalOfMeans(metric.sd * Math.sqrt(1 - explained), effect, k) : null;
  }
  if (baseline === undefined) return null;

  // A margin is sized against the harm it must rule out; an effect, towards the gain it must show.
  const rate = baseline + ((metric.better === "higher") === hasMargin(metric) ? -effect : effect);
  return Math.min(baseline, rate) >= 0 && Math.max(baseline, rate) <= 1 ? signalOfProportions(baseline, rate, k) : null;
}

/** In units across all arms. Null when the definition says too little to tell. */
export function sizeMetric(definition: AbDefinition, metric: Metric): Sizing | null {
  const { control, treatment } = narrowestSplit(definition);
  const signal = signalOf(definition, metric, control / treatment);
  if (!signal) return null;

  const { looks = 1, stopping } = definition.plan;
  const alpha = alphaAtLastLook(definition);
  const samplePerUnit = treatment / (looks > 1 && stopping !== "confidence_sequence" ? SEQUENTIAL_COST : 1);
  const needed = Math.ceil(sampleFor(signal, alpha, definition.plan.power) / samplePerUnit);
  return Number.isSafeInteger(needed)
    ? { needed, powerAt: (units) => powerAt(signal, alpha, units * samplePerUnit) }
    : null;
}

export function msOf(duration: string | null | undefined): number {
  return duration ? durationMs(duration) : 0;
}

export function daysOf(duration: string | undefined): number {
  return msOf(duration) / durationMs("1d");
}

export function longestWindowMs({ metrics }: AbDefinition): number {
  return Math.max(...metrics.map(({ window }) => msOf(window)));
}

/** Days to enrol this many units, through the ramp. Null when the traffic is unknown. */
export function daysToEnrol({ plan, ramp, layer }: AbDefinition, units: number): number | null {
  if (!plan.unitsPerDay) return null;
  const perDay = plan.unitsPerDay * (layer && layer.to > layer.from ? layer.to - layer.from : 1);
  let [days, remaining] = [0, units];
  for (const { enrol, hold } of ramp.slice(0, -1)) {
    const spent = Math.min(daysOf(hold), remaining / (perDay * enrol));
    days += spent;
    remaining -= spent * perDay * enrol;
  }
  return days + remaining / (perDay * (ramp.at(-1)?.enrol ?? 1));
}
