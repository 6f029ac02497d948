export type Json = string | number | boolean | null | Json[] | { [key: string]: Json };

/** What `GET /api/v1/assignment` serves. An experiment that is not listed serves production. */
export type Configuration = { experiments: Experiment[]; shadows: Shadow[] };

/** The running version of an experiment. Shares are whole buckets, so that no language has anything to round. */
export type Experiment = {
  key: string;
  version: number;
  salt: string;
  /** What the ids name, such as "account". */
  unit: string;
  /** Every rule must hold. */
  eligibility: Rule[];
  layer?: Layer;
  /** How many of the 10,000 enrolment buckets the ramp has reached. */
  enrolled: number;
  /** The control first. Their buckets add up to 10,000. */
  variants: Variant[];
};

export type Rule = { attribute: string; in: string[] };

/** The experiment's part of a layer: buckets `from` up to, but not including, `to`. */
export type Layer = { key: string; from: number; to: number };

export type Variant = { key: string; buckets: number; config: Record<string, Json> };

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
