import type { Json, Rule } from "./configuration.ts";

/** The running version of a live shadow. One that is not listed forks nothing. */
export type Shadow = {
  key: string;
  version: number;
  salt: string;
  flows: { eligible: string[]; excluded: string[] };
  /** Every rule must hold. */
  eligibility: Rule[];
  /** The attributes that may be copied. */
  attributes: string[];
  /** How many of 10,000 buckets are forked, unless the request's stratum has a number of its own. */
  sampled: number;
  strata: Record<string, number>;
  /** The fields of a request that may be copied. */
  fields: string[];
  quota: { daily: number; concurrency: number; queue: number; timeoutMs: number };
  /** The candidate's configuration. */
  config: Record<string, Json>;
};
