import type { Experiment, Rule, Variant } from "./configuration.ts";
import { type Bytes, murmur3, utf8 } from "./murmur3.ts";

export const BUCKETS = 10_000;

/** Numbers and booleans count as their text. */
export type Attributes = Record<string, string | number | boolean | null | undefined>;

/** A unit without a variant gets production, and is not analysed. */
export type Assignment =
  { reason: "assigned"; variant: Variant } | { reason: "ineligible" | "outside_layer" | "not_enrolled"; variant: null };

export type Assigner = (unit: string, attributes?: Attributes) => Assignment;

const INELIGIBLE: Assignment = { reason: "ineligible", variant: null };
const OUTSIDE_LAYER: Assignment = { reason: "outside_layer", variant: null };
const NOT_ENROLLED: Assignment = { reason: "not_enrolled", variant: null };

export const seedOf = (...parts: (string | number)[]): number => murmur3(utf8(parts.join(":")), 0) | 0;
export const bucketOf = (unit: Bytes, seed: number): number => murmur3(unit, seed) % BUCKETS;

export function isEligible(rules: Rule[], attributes: Attributes | undefined): boolean {
  for (const rule of rules) {
    const value = attributes?.[rule.attribute];
    if (value === undefined || value === null || !rule.in.includes(String(value))) return false;
  }
  return true;
}

/** Does once whatever does not depend on the unit. Keep the result for as long as the configuration stands. */
export function createAssigner({ key, version, salt, eligibility, layer, enrolled, variants }: Experiment): Assigner {
  // Neither seed holds the ramp's stage, so a wider ramp adds units and moves none.
  const enrolmentSeed = seedOf("enrolment", key, version, salt);
  const armSeed = seedOf("arm", key, version, salt);
  // Every experiment in a layer must see the same bucket for a unit.
  const layerSeed = layer ? seedOf("layer", layer.key) : 0;
  const arms = variants.map((variant) => ({ reason: "assigned" as const, variant }));

  return (unit, attributes) => {
    if (!isEligible(eligibility, attributes)) return INELIGIBLE;
    const id = utf8(unit);
    if (layer) {
      const place = bucketOf(id, layerSeed);
      if (place < layer.from || place >= layer.to) return OUTSIDE_LAYER;
    }
    if (enrolled < BUCKETS && bucketOf(id, enrolmentSeed) >= enrolled) return NOT_ENROLLED;

    let bucket = bucketOf(id, armSeed);
    for (const arm of arms) {
      bucket -= arm.variant.buckets;
      if (bucket < 0) return arm;
    }
    return NOT_ENROLLED;
  };
}

/** Relative weights as whole buckets. Rounding the running total, not each share, makes them add up exactly. */
export function splitBuckets(weights: number[]): number[] {
  let sum = 0;
  const ends = weights.map((weight) => (sum += weight)).map((upTo) => Math.round((upTo / sum) * BUCKETS));
  return ends.map((end, index) => end - (ends[index - 1] ?? 0));
}
