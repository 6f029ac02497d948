import { type Attributes, bucketOf, BUCKETS, isEligible, seedOf } from "./assign.ts";
import type { Json, Shadow } from "./configuration.ts";
import { utf8 } from "./murmur3.ts";

export type Subject = { id: string; flow: string; stratum?: string; attributes?: Attributes };

/** Eligibility first, and then a stable hash of the evaluation id. Gives the probability of a request that is sampled. */
export function sample(
  { key, version, salt, flows, eligibility, sampled, strata }: Shadow,
  { id, flow, stratum, attributes }: Subject,
): number | "ineligible" | "unsampled" {
  if (!flows.eligible.includes(flow) || !isEligible(eligibility, attributes)) return "ineligible";
  const buckets = stratum !== undefined && Object.hasOwn(strata, stratum) ? strata[stratum]! : sampled;
  return bucketOf(utf8(id), seedOf("sample", key, version, salt)) < buckets ? buckets / BUCKETS : "unsampled";
}

export function pick<Value>(fields: Record<string, Value>, names: string[]): Record<string, Value> {
  return Object.fromEntries(Object.entries(fields).filter(([name]) => names.includes(name)));
}

/** Only what the safety contract lets be copied. A request that is no set of fields is the field `input`. */
export function allowedPart(request: unknown, { fields }: Shadow): Json {
  if (typeof request === "object" && request !== null && !Array.isArray(request))
    return pick(request as Record<string, Json>, fields);
  if (fields.includes("input")) return request as Json;
  throw new Error(`the request must be an object with the fields ${fields.join(", ")}.`);
}
