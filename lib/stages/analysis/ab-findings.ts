import { type AbDefinition, eventsOf, type Metric, slicesOf } from "@/lib/contracts/definition";
import type { EstimatedFinding, Finding } from "@/lib/contracts/record";
import type { Transaction } from "@/lib/platform/database";
import { readEffect } from "@/lib/rules/boundaries";
import { alphaPerTreatment, familySize } from "@/lib/rules/planning";
import type { Comparison } from "@/lib/stats/comparison";
import { criticalValue } from "@/lib/stats/distributions";
import { type Binomial, compareProportions } from "@/lib/stats/proportions";
import { compareQuantiles } from "@/lib/stats/quantiles";
import { compareRatios, type RatioSums } from "@/lib/stats/ratios";
import { eventValues, unitValues } from "./ab-tables";
import { cellOf, findQuantiles, NO_UNITS, sumRatios } from "./aggregates";

type Compare = (slice: number, arm: number) => Comparison & Pick<EstimatedFinding, "sums">;

async function comparer(tx: Transaction, metric: Metric, zOf: (slice: number) => number): Promise<Compare> {
  if (metric.type === "quantile") {
    const cells = await findQuantiles(tx, eventValues(metric), metric.quantile, zOf);
    return (slice, arm) => {
      const [variant, control] = [cellOf(cells, slice, arm), cellOf(cells, slice, 0)];
      const sums = {
        variant: { ...variant?.sums, ...variant?.interval },
        control: { ...control?.sums, ...control?.interval },
      };
      return { ...compareQuantiles(variant?.interval ?? null, control?.interval ?? null), sums };
    };
  }

  const cells = await sumRatios(tx, unitValues(metric));
  const sumsOf = (slice: number, arm: number): RatioSums => cellOf(cells, slice, arm)?.sums ?? NO_UNITS;
  return (slice, arm) => {
    if (metric.type !== "proportion") {
      const sums = { variant: sumsOf(slice, arm), control: sumsOf(slice, 0) };
      return { ...compareRatios(sums.variant, sums.control, zOf(slice)), sums };
    }
    const binomial = ({ units, sumY }: RatioSums): Binomial => ({ units, events: sumY });
    const sums = { variant: binomial(sumsOf(slice, arm)), control: binomial(sumsOf(slice, 0)) };
    return { ...compareProportions(sums.variant, sums.control, zOf(slice)), sums };
  };
}

/** One finding for each metric, treatment and slice. With `withhold`, no effect is even computed. */
export async function findEffects(
  tx: Transaction,
  definition: AbDefinition,
  { withhold, silentEvents }: { withhold: boolean; silentEvents: string[] },
): Promise<Finding[]> {
  const segments = [null, ...slicesOf(definition)];
  const alphaOf = (slice: number): number =>
    alphaPerTreatment(definition) / familySize(definition, segments[slice] ?? null);

  const findings: Finding[] = [];
  for (const metric of definition.metrics) {
    // A guardrail whose event was never logged would otherwise pass, with zero incidents in both arms.
    const isSilent = eventsOf(metric).some((event) => silentEvents.includes(event));
    const compare = withhold || isSilent ? null : await comparer(tx, metric, (slice) => criticalValue(alphaOf(slice)));
    for (const [slice, segment] of segments.entries()) {
      for (const [arm, variant] of [...definition.variants.entries()].slice(1)) {
        const subject = { metric: metric.key, variant: variant.key, segment };
        const comparison = compare?.(slice, arm);
        findings.push(
          comparison?.status === "estimated"
            ? { ...subject, ...comparison, ...readEffect(metric, comparison), confidence: 1 - alphaOf(slice) }
            : { ...subject, status: comparison?.status ?? (withhold ? "withheld" : "insufficient_data") },
        );
      }
    }
  }
  return findings;
}
