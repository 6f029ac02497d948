import { z } from "zod";
import type { Configuration as SdkConfiguration } from "@/sdk/src/configuration";
import type * as events from "./events";
import * as imports from "./imports";
import * as people from "./people";
import { Count, Digest } from "./primitives";
import { RecordBody, Seal } from "./record";
import type * as refusal from "./refusal";
import type * as review from "./review";
import * as version from "./version";

// Nothing parses an answer, so these exist for the OpenAPI document alone. `satisfies` ties each to the type it shows.

const Json = z.unknown() as z.ZodType<review.Json>;
const Config = z.record(z.string(), Json);
const Names = z.array(z.string());

export const Problem = z.object({
  title: z.string(),
  status: z.int(),
  code: z.string().describe("Stable, for programs."),
  detail: z.string(),
  errors: z.array(z.object({ path: z.string(), message: z.string(), line: z.int().optional() })).optional(),
}) satisfies z.ZodType<refusal.Problem>;

export const Receipt = z.object({
  accepted: Count,
  duplicates: Count,
  rejected: z.array(z.object({ index: Count, reason: z.string() })),
}) satisfies z.ZodType<events.Receipt>;

const Buckets = Count.max(10_000);
const Running = z.object({
  key: z.string(),
  version: z.int(),
  salt: z.string(),
  eligibility: z.array(z.object({ attribute: z.string(), in: Names })),
});

export const Configuration = z.object({
  experiments: z.array(
    Running.extend({
      unit: z.string(),
      layer: z.object({ key: z.string(), from: Buckets, to: Buckets }).optional(),
      enrolled: Buckets,
      variants: z.array(z.object({ key: z.string(), buckets: Buckets, config: Config })),
    }),
  ),
  shadows: z.array(
    Running.extend({
      flows: z.object({ eligible: Names, excluded: Names }),
      attributes: Names,
      sampled: Buckets,
      strata: z.record(z.string(), Buckets),
      fields: Names,
      quota: z.object({ daily: Count, concurrency: Count, queue: Count, timeoutMs: Count }),
      config: Config,
    }),
  ),
}) satisfies z.ZodType<SdkConfiguration>;

const PlanIssues = z.array(
  z.object({ level: z.enum(["error", "warning"]), code: z.string(), path: z.string(), message: z.string() }),
);

export const VersionSummary = z.object({
  experiment: z.string(),
  version: z.int(),
  state: z.enum(Object.keys(version.STATE_NAMES) as version.VersionState[]),
  digest: Digest,
  revision: z.int(),
  errors: PlanIssues,
  warnings: PlanIssues,
}) satisfies z.ZodType<version.VersionSummary>;

export const ImportResult = z.object({
  id: z.int().nullable(),
  status: z.enum(["imported", "unchanged", "dry_run"]),
  kind: imports.ImportKind,
  rows: Count,
  accepted: Count,
  duplicates: Count,
  notes: Names,
}) satisfies z.ZodType<imports.ImportResult>;

const Answer = z.object({ output: Json, toolCalls: z.array(z.object({ name: z.string(), arguments: Json })) });

export const Claimed = z.object({
  items: z.array(
    z.object({
      id: z.uuid(),
      revision: z.int(),
      input: Json,
      evidence: z.array(z.object({ title: z.string(), text: z.string() })),
      rubric: z.string(),
      left: Answer,
      right: Answer,
    }),
  ),
  status: z.enum(["open", "preparing", "all_taken", "none_left_for_you", "finished"]),
}) satisfies z.ZodType<review.Claimed>;

export const Caller = z.union([
  z.object({ id: z.uuid(), email: z.string(), name: z.string(), roles: z.array(people.Role) }),
  z.object({ ingestKey: z.string() }),
]) satisfies z.ZodType<people.Actor | people.IngestKey>;

export const IssuedToken = z.object({ id: z.uuid(), token: z.string().describe("Shown only this once.") });

export const SealedRecord = z.union(RecordBody.options.map((body) => body.extend({ seal: Seal })));
