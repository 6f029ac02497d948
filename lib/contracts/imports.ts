import { z } from "zod";
import { text } from "./primitives";

export const MAX_FILE_BYTES = 2 ** 31;
export const MAX_ROW_BYTES = 4 * 2 ** 20;
export const MAX_JSON_ARRAY_BYTES = 128 * 2 ** 20;

export const IMPORT_KINDS = {
  ab: ["units", "exposures", "outcomes"],
  shadow: ["pairs", "judgments", "labels", "feedback"],
} as const;

export const ImportKind = z.enum([...IMPORT_KINDS.ab, ...IMPORT_KINDS.shadow]);
export type ImportKind = z.infer<typeof ImportKind>;

const Flag = z.stringbool().default(false);

/** Sent as the query string, since the body is the file itself. */
export const ImportOptions = z.strictObject({
  file: text(255).default("upload"),
  as: ImportKind.optional(),
  map: z.array(text(300).regex(/^[^=]+=/, "must be FIELD=COLUMN")).default([]),
  unitPerRow: Flag,
  append: Flag,
  dryRun: Flag,
  decimal: z.enum(["point", "comma"]).optional(),
  dateOrder: z.enum(["dmy", "mdy"]).optional(),
  zone: text(64).default("UTC"),
});
export type ImportOptions = z.infer<typeof ImportOptions>;

export type ImportResult = {
  /** Null when nothing was stored. */
  id: number | null;
  status: "imported" | "unchanged" | "dry_run";
  kind: ImportKind;
  rows: number;
  accepted: number;
  duplicates: number;
  notes: string[];
};

export const RunStatus = z.enum(["ok", "error", "timeout", "parse_error", "expired", "excluded"]);
export type RunStatus = z.infer<typeof RunStatus>;

export const Side = z.enum(["production", "candidate"]);
export type Side = z.infer<typeof Side>;

export const JudgeVerdict = z.enum(["candidate", "production", "tie", "abstain", "invalid"]);
export type JudgeVerdict = z.infer<typeof JudgeVerdict>;

/** One side of a pair, as stored. */
export type Run = {
  output: z.core.util.JSONType;
  toolCalls: z.core.util.JSONType[];
  evidence: z.core.util.JSONType[];
  error?: string;
};
export type PairContent = { input: z.core.util.JSONType; evidence: z.core.util.JSONType[] } & Record<Side, Run>;
