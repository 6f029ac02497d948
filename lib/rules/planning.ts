import { type AbDefinition, type Definition, type Metric, type Slice, slicesOf } from "@/lib/contracts/definition";
import { sum } from "@/lib/stats/distributions";
import { unitsForMeans, unitsForProportions } from "@/lib/stats/sample-size";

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

/** Units in all arms that give this metric the plan's power, or null when the definition says too little to tell. */
export function unitsNeeded(definition: AbDefinition, metric: Metric): number | null {
  const { plan } = definition;
  const baseline = metric.baseline ?? (metric.role === "primary" ? plan.baseline : undefined);
  const margin = metric.margin ?? (metric.relativeMargin && baseline && Math.abs(metric.relativeMargin * baseline));
  const effect = hasMargin(metric) ? margin : metric.role === "primary" ? plan.minimumEffect : undefined;
  if (!effect) return null;

  const [controlShare = 0, ...treatmentShares] = plannedShares(definition);
  const smallestShare = Math.min(...treatmentShares);
  const design = {
    alpha: alphaPerTreatment(definition),
    power: plan.power,
    controlPerTreatment: controlShare / smallestShare,
  };

  let perArm = NaN;
  if (metric.type === "proportion" && baseline !== undefined) {
    // A margin is sized against the harm it must rule out; an effect, towards the gain it must show.
    const rate = baseline + ((metric.better === "higher") === hasMargin(metric) ? -effect : effect);
    if (Math.min(baseline, rate) >= 0 && Math.max(baseline, rate) <= 1)
      perArm = unitsForProportions(baseline, rate, design);
  } else if (metric.type !== "quantile" && metric.sd) {
    perArm = unitsForMeans(metric.sd, effect, design);
  }
  const units = Math.ceil(perArm / smallestShare);
  return Number.isSafeInteger(units) ? units : null;
}
