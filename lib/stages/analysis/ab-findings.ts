import type { AbDefinition } from "@/lib/contracts/ab-definition";
import { slicesOf } from "@/lib/contracts/definition";
import { eventsOf, type Metric } from "@/lib/contracts/metric";
import type { EstimatedFinding, Finding } from "@/lib/contracts/ab-record";
import type { Transaction } from "@/lib/platform/database";
import { readEffect } from "@/lib/rules/boundaries";
import { alphaPerTreatment, familySize } from "@/lib/rules/planning";
import { type Comparison, MIN_UNITS } from "@/lib/stats/comparison";
import { criticalValue } from "@/lib/stats/distributions";
import { compareFewUnits } from "@/lib/stats/few-units";
import { type Binomial, compareProportions } from "@/lib/stats/proportions";
import { compareQuantiles } from "@/lib/stats/quantiles";
import { compareRatios, type RatioSums } from "@/lib/stats/ratios";
import { eventValues, unitValues } from "./ab-tables";
import { cellOf, findQuantiles, listRatios, NO_UNITS, sumRatios } from "./aggregates";

type Compared = Comparison & Pick<EstimatedFinding, "sums" | "fewUnits">;
type Compare = (slice: number, arm: number, z: number) => Compared | Promise<Compared>;

async function comparer(tx: Transaction, metric: Metric, zOf: (slice: number) => number): Promise<Compare> {
  if (metric.type === "quantile") {
    const cells = await findQuantiles(tx, eventValues(metric), metric.quantile, zOf);
    return (slice, arm) => {
      const [variant, control] = [cellOf(cells, slice, arm), cellOf(cells, slice, 0)];
      const sums = {
        variant: { ...variant?.sums, ...variant?.interval },
        control: { ...control?.sums, ...control?.interval },
      };
      return { ...compareQuantiles(variant?.interval ?? null, control?.interval ?? null), sums, fewUnits: false };
    };
  }

  const source = unitValues(metric);
  const cells = await sumRatios(tx, source);
  return async (slice, arm, z) => {
    const [variant, control] = [cellOf(cells, slice, arm)?.sums ?? NO_UNITS, cellOf(cells, slice, 0)?.sums ?? NO_UNITS];
    if (metric.type === "proportion") {
      const binomial = ({ units, sumY }: RatioSums): Binomial => ({ units, events: sumY });
      const sums = { variant: binomial(variant), control: binomial(control) };
      return { ...compareProportions(sums.variant, sums.control, z), sums, fewUnits: false };
    }

    const sums = { variant, control };
    const fewest = Math.min(variant.unitsWithData, control.unitsWithData);
    if (fewest >= MIN_UNITS || fewest < 2 || variant.unitsBelowZero + control.unitsBelowZero > 0) {
      return { ...compareRatios(variant, control, z), sums, fewUnits: false };
    }
    const valuesIn = (each: number): Promise<number[]> => listRatios(tx, source, { slice, arm: each });
    return { ...compareFewUnits(await valuesIn(arm), await valuesIn(0), z), sums, fewUnits: true };
  };
}

/** One finding for each metric, treatment and slice. With `withhold`, no effect is even computed. */
export async function findEffects(
  tx: Transaction,
  definition: AbDefinition,
  { withhold, unreliable }: { withhold: boolean; unreliable: Map<string, string> },
): Promise<Finding[]> {
  const segments = [null, ...slicesOf(definition)];
  const alphaOf = (slice: number): number =>
    alphaPerTreatment(definition) / familySize(definition, segments[slice] ?? null);

  const zOf = (slice: number): number => criticalValue(alphaOf(slice));

  const findings: Finding[] = [];
  for (const metric of definition.metrics) {
    const isUnreliable = eventsOf(metric).some((event) => unreliable.has(event));
    const compare = withhold || isUnreliable ? null : await comparer(tx, metric, zOf);
    for (const [slice, segment] of segments.entries()) {
      for (const [arm, variant] of [...definition.variants.entries()].slice(1)) {
        const subject = { metric: metric.key, variant: variant.key, segment };
        const comparison = await compare?.(slice, arm, zOf(slice));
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
