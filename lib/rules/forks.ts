import type { LivePair } from "@/lib/contracts/forks";
import { after, durationMs } from "@/lib/contracts/primitives";
import type { SafetyContract, Sampling } from "@/lib/contracts/safety";
import type { ShadowDefinition } from "@/lib/contracts/shadow-definition";
import type { Version } from "@/lib/contracts/version";
import { formatList } from "@/lib/contracts/wording";
import { BUCKETS } from "@/sdk/src/assign";
import type { Shadow } from "@/sdk/src/configuration";
import { isObject } from "./json";

/** A plan that passed its checks has all of these. */
export type LiveShadow = ShadowDefinition & {
  safety: SafetyContract;
  sampling: Sampling;
  plan: { pairs: number; minimumRuntime: string; lateness: string };
};
export type ForkVersion = Version & { definition: LiveShadow; launchedAt: Date };

/** A day for the judges, and one to spare. */
const BEFORE_REVIEW = "2d";
const LEAST_CORRUPTED_TO_STOP = 5;

export function isLaunchedFork(version: Version): version is ForkVersion {
  return (
    version.definition.kind === "shadow" && version.definition.traffic !== "imported" && version.launchedAt !== null
  );
}

/** How long collection may go on, if the review is to be over before the text is erased. */
export function longestCollectionMs({ safety, review }: Pick<LiveShadow, "safety" | "review">): number {
  return durationMs(safety.retention) - durationMs(review.deadline) - durationMs(BEFORE_REVIEW);
}

export function collectionEnds({ definition, launchedAt }: ForkVersion): { earliest: Date; latest: Date } {
  return {
    earliest: after(launchedAt, definition.plan.minimumRuntime),
    latest: new Date(launchedAt.getTime() + longestCollectionMs(definition)),
  };
}

/** How much of the daily quota is used. A quota's day is the UTC date. */
export function quotaUse(fork: { day: string; begunThatDay: number }, now: Date): { day: string; begun: number } {
  const day = now.toISOString().slice(0, 10);
  return { day, begun: fork.day === day ? fork.begunThatDay : 0 };
}

export function tooManyCorrupted(corrupted: number, pairs: number): boolean {
  return corrupted >= LEAST_CORRUPTED_TO_STOP && corrupted > 0.01 * pairs;
}

export function rateOf({ rate, strata }: Sampling, stratum: string | undefined): number {
  return stratum !== undefined && Object.hasOwn(strata, stratum) ? strata[stratum]! : rate;
}

export function whyOutsideContract({ flows, fields }: SafetyContract, { flow, input }: LivePair): string | undefined {
  // Of each half, or an answer from an excluded flow would be stored while its request was refused.
  if (flow === undefined && flows.eligible.length + flows.excluded.length > 1)
    return "flow is required, since the safety contract names several.";
  if (flow !== undefined && !flows.eligible.includes(flow))
    return `The safety contract does not make the flow "${flow}" eligible.`;

  const copied = input === undefined ? [] : isObject(input) ? Object.keys(input) : ["input"];
  const stray = copied.find((field) => !fields.includes(field));
  if (stray !== undefined)
    return `The safety contract lets only ${formatList(fields)} be copied, and not ${JSON.stringify(stray.slice(0, 100))}.`;
}

/** A version as the SDK sees it. The digest is its salt, so approval covers that too. */
export function forkConfigurationOf({ key, number, digest, definition }: ForkVersion): Shadow {
  const { safety, sampling, eligibility, candidate } = definition;
  const bucketsOf = (rate: number): number => Math.round(rate * BUCKETS);
  return {
    key,
    version: number,
    salt: digest,
    flows: safety.flows,
    // Docket works these attributes out once it has the pair, and applies their rules then.
    eligibility: eligibility.filter(({ attribute }) => !attribute.startsWith("pair.")),
    attributes: plannedAttributesOf(definition),
    sampled: bucketsOf(sampling.rate),
    strata: Object.fromEntries(Object.entries(sampling.strata).map(([stratum, rate]) => [stratum, bucketsOf(rate)])),
    fields: safety.fields,
    quota: safety.quota,
    config: candidate.config,
  };
}

/** No other attribute is copied or stored. */
export function plannedAttributesOf({ segments, eligibility, review }: ShadowDefinition): string[] {
  const named = [...segments, ...eligibility, ...(review.oversample ?? [])].map(({ attribute }) => attribute);
  return [...new Set(named)].filter((attribute) => !attribute.startsWith("pair."));
}
