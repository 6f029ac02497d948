import type { AbDefinition } from "@/lib/contracts/ab-definition";
import { slicesOf } from "@/lib/contracts/definition";
import { eventsOf, isAdjusted, type Metric } from "@/lib/contracts/metric";
import type { EstimatedFinding, Finding } from "@/lib/contracts/ab-record";
import type { Transaction } from "@/lib/platform/database";
import { readEffect } from "@/lib/rules/boundaries";
import { alphaPerTreatment, familySize } from "@/lib/rules/planning";
import { type Comparison, MIN_UNITS } from "@/lib/stats/comparison";
import { compareAdjusted, lessPrePeriod } from "@/lib/stats/covariates";
import { compareFewUnits } from "@/lib/stats/few-units";
import { type Binomial, compareProportions } from "@/lib/stats/proportions";
import { compareQuantiles } from "@/lib/stats/quantiles";
import { compareRatios, type RatioSums } from "@/lib/stats/ratios";
import { adjustByCuped, capValues, listUnits } from "./ab-adjustments";
import { eventValues, type RatioMetric, unitValues } from "./ab-tables";
import { cellOf, findQuantiles, NO_UNITS, type Source, sumRatios } from "./aggregates";

type Method = Pick<EstimatedFinding, "fewUnits" | "cap" | "adjustment">;
type Compared = Comparison & Pick<EstimatedFinding, "sums"> & Partial<Method>;
type Compare = (slice: number, arm: number) => Compared | Promise<Compared>;
type CriticalValues = (slice: number) => number;

const PLAIN: Method = { fewUnits: false, cap: null, adjustment: null };

/** Gives the sums of a treatment and of the control, in any slice. */
async function sumArms(
  tx: Transaction,
  source: Source,
): Promise<(slice: number, arm: number) => Record<"variant" | "control", RatioSums>> {
  const cells = await sumRatios(tx, source);
  const sumsOf = (slice: number, arm: number): RatioSums => cellOf(cells, slice, arm)?.sums ?? NO_UNITS;
  return (slice, arm) => ({ variant: sumsOf(slice, arm), control: sumsOf(slice, 0) });
}

async function quantileComparer(
  tx: Transaction,
  source: Source,
  quantile: number,
  zOf: CriticalValues,
): Promise<Compare> {
  const cells = await findQuantiles(tx, source, quantile, zOf);
  return (slice, arm) => {
    const [variant, control] = [cellOf(cells, slice, arm), cellOf(cells, slice, 0)];
    const sums = {
      variant: { ...variant?.sums, ...variant?.interval },
      control: { ...control?.sums, ...control?.interval },
    };
    return { ...compareQuantiles(variant?.interval ?? null, control?.interval ?? null), sums };
  };
}

async function proportionComparer(tx: Transaction, source: Source, zOf: CriticalValues): Promise<Compare> {
  const armsIn = await sumArms(tx, source);
  const binomial = ({ units, sumY }: RatioSums): Binomial => ({ units, events: sumY });
  return (slice, arm) => {
    const { variant, control } = armsIn(slice, arm);
    const sums = { variant: binomial(variant), control: binomial(control) };
    return { ...compareProportions(sums.variant, sums.control, zOf(slice)), sums };
  };
}

async function ratioComparer(tx: Transaction, metric: RatioMetric, zOf: CriticalValues): Promise<Compare> {
  const values = unitValues(metric);
  const { source, cap } = metric.cap ? await capValues(tx, values, metric.cap) : { source: values, cap: null };
  const armsIn = await sumArms(tx, source);
  const cuped = metric.type === "mean" && isAdjusted(metric) ? await adjustByCuped(tx, source) : null;
  const adjustedIn = cuped && (await sumArms(tx, cuped.source));

  return async (slice, arm) => {
    const z = zOf(slice);
    const sums = armsIn(slice, arm);
    const fewest = Math.min(sums.variant.unitsWithData, sums.control.unitsWithData);
    if (fewest < MIN_UNITS && fewest >= 2 && sums.variant.unitsBelowZero + sums.control.unitsBelowZero === 0) {
      const units = [await listUnits(tx, source, { slice, arm }), await listUnits(tx, source, { slice, arm: 0 })];
      const [variant, control] = lessPrePeriod(units);
      const adjustment = new Set(units.flat().flatMap(({ before }) => before ?? [])).size > 1 ? "pre_period" : null;
      return { ...compareFewUnits(variant!, control!, z), sums, cap, adjustment, fewUnits: true };
    }

    const slope = cuped?.slopeIn(slice);
    if (!cuped || !adjustedIn || !slope || fewest < 2)
      return { ...compareRatios(sums.variant, sums.control, z), sums, cap };
    const { variant, control } = adjustedIn(slice, arm);
    const { meanY, sumXY, sumYY } = cuped.controlIn(slice);
    return {
      ...compareAdjusted(variant, control, cuped.controlIn(slice), slope, z),
      sums: { variant: { ...variant, slope }, control: { ...control, slope, meanY, sumXY, sumYY } },
      cap,
      adjustment: "cuped",
    };
  };
}

function comparer(tx: Transaction, metric: Metric, zOf: CriticalValues): Promise<Compare> {
  if (metric.type === "quantile") return quantileComparer(tx, eventValues(metric), metric.quantile, zOf);
  return metric.type === "proportion"
    ? proportionComparer(tx, unitValues(metric), zOf)
    : ratioComparer(tx, metric, zOf);
}

type Terms = {
  /** With this, no effect is even computed. */
  withhold: boolean;
  unreliable: Map<string, string>;
  /** This look's critical value for a family of looks that share α. */
  boundaryFor: (alpha: number) => number;
};

/** One finding for each metric, treatment and slice. */
export async function findEffects(
  tx: Transaction,
  definition: AbDefinition,
  { withhold, unreliable, boundaryFor }: Terms,
): Promise<Finding[]> {
  const segments = [null, ...slicesOf(definition)];
  const alphas = segments.map((segment) => alphaPerTreatment(definition) / familySize(definition, segment));
  const boundaries = new Map([...new Set(alphas)].map((alpha) => [alpha, boundaryFor(alpha)]));
  const zOf = (slice: number): number => boundaries.get(alphas[slice]!)!;

  const findings: Finding[] = [];
  for (const metric of definition.metrics) {
    const isUnreliable = eventsOf(metric).some((event) => unreliable.has(event));
    const compare = withhold || isUnreliable ? null : await comparer(tx, metric, zOf);
    for (const [slice, segment] of segments.entries()) {
      const level = { confidence: 1 - alphas[slice]!, criticalValue: zOf(slice) };
      for (const [arm, variant] of [...definition.variants.entries()].slice(1)) {
        const subject = { metric: metric.key, variant: variant.key, segment };
        const comparison = await compare?.(slice, arm);
        findings.push(
          comparison?.status === "estimated"
            ? { ...subject, ...PLAIN, ...comparison, ...readEffect(metric, comparison), ...level }
            : { ...subject, status: comparison?.status ?? (withhold ? "withheld" : "insufficient_data") },
        );
      }
    }
  }
  return findings;
}
