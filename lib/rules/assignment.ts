import type { AbDefinition } from "@/lib/contracts/ab-definition";
import type { Version } from "@/lib/contracts/version";
import { BUCKETS, createAssigner, splitBuckets } from "@/sdk/src/assign";
import type { Experiment, Layer } from "@/sdk/src/configuration";

type Assignable = Pick<Version, "key" | "number" | "digest"> & { definition: AbDefinition };

function bucketsOf(share: number): number {
  return Math.round(share * BUCKETS);
}

function layerOf({ layer }: AbDefinition): Layer | undefined {
  return layer && { key: layer.key, from: bucketsOf(layer.from), to: bucketsOf(layer.to) };
}

/** A version as the SDK sees it, at one stage of its ramp. The digest is its salt, so approval covers that too. */
export function configurationOf({ key, number, digest, definition }: Assignable, stage: number): Experiment {
  const { unit, eligibility, ramp, variants } = definition;
  const buckets = splitBuckets(variants.map(({ weight }) => weight));
  return {
    key,
    version: number,
    salt: digest,
    unit,
    eligibility,
    layer: layerOf(definition),
    enrolled: Math.max(1, bucketsOf(ramp[stage]?.enrol ?? 1)),
    variants: variants.map(({ key, config }, arm) => ({ key, buckets: buckets[arm]!, config })),
  };
}

/** The arm that the hash gives a unit, whether or not it takes part. */
export function armByHash(version: Assignable): (unit: string) => string | undefined {
  const assign = createAssigner({
    ...configurationOf(version, 0),
    eligibility: [],
    layer: undefined,
    enrolled: BUCKETS,
  });
  return (unit) => assign(unit).variant?.key;
}

/** Whether two tests name one layer, and could still both get the same unit. */
export function clashInLayer(first: AbDefinition, second: AbDefinition): boolean {
  const [one, other] = [layerOf(first), layerOf(second)];
  if (!one || one.key !== other?.key) return false;
  return first.unit !== second.unit || (one.from < other.to && other.from < one.to);
}
