import { z } from "zod";
import { Digest, isStorable, Key, Name, Ordinal, Page, Prose } from "./primitives";
import { STATE_NAMES, type VersionState } from "./version";

const MAX_DEFINITION_LENGTH = 256_000;

export const Draft = z.strictObject({
  source: z
    .string()
    .max(MAX_DEFINITION_LENGTH, `must be at most ${MAX_DEFINITION_LENGTH} characters`)
    .refine(isStorable, "holds U+0000 or half a surrogate pair"),
  /** The revision that the editor started from, or null for a new experiment. Left out, the newest is replaced. */
  revision: z.int().nullable().optional(),
  /** Refuses the save if the version is no longer a draft, so that autosave never voids an approval. */
  autosave: z.boolean().optional(),
});
export type Draft = z.infer<typeof Draft>;

export const Approval = z.strictObject({ digest: Digest, acknowledge: z.boolean().default(false) });
export type Approval = z.infer<typeof Approval>;

export const Decision = z.strictObject({
  action: z.enum(["ship", "reject", "gather_more"]),
  digest: Digest,
  reason: Prose,
  variant: Name.optional(),
});
export type Decision = z.infer<typeof Decision>;

export const Comment = z.strictObject({ comment: Prose });

/** `final` is false for an override that still needs its second person. */
export type DecisionOutcome = { action: Decision["action"]; variant: string | null; override: boolean; final: boolean };

export const ExperimentFilter = z.object({
  q: z.string().trim().max(200).refine(isStorable).default(""),
  kind: z.enum(["ab", "shadow"]).optional(),
  state: z.enum(Object.keys(STATE_NAMES) as VersionState[]).optional(),
  mine: z.stringbool().default(false),
  page: Page,
});
export type ExperimentFilter = z.infer<typeof ExperimentFilter>;

export const VersionAddress = z
  .object({ key: Key, version: Ordinal.optional() })
  .transform(({ key, version }) => ({ key, number: version }));

export const ById = z.object({ id: z.uuid() });

export const Reading = z.strictObject({ revision: Ordinal });

/** What a new draft starts from: a template, a version to clone, or a record to follow up. */
export const DraftOrigin = z.union([
  z.object({ template: z.string(), kind: z.enum(["ab", "shadow"]) }),
  z.object({ clone: Key, version: Ordinal.optional() }),
  z.object({ record: Digest, attribute: Name.optional(), value: Name.optional() }),
]);
export type DraftOrigin = z.infer<typeof DraftOrigin>;
