import type { ImportKind } from "@/lib/contracts/imports";
import { conflict, type Reason } from "@/lib/contracts/refusal";
import type { Transaction } from "@/lib/platform/database";
import type { RowTable } from "./row-reader";

type Staged = { versionId: string; importId: number; kind: ImportKind };
type Offender = { line: number; name: string };

/** For rows that carry ids: the columns that identify one, and those that must then agree. */
const IDENTITY: Partial<Record<ImportKind, { table: RowTable; id: string; content?: string }>> = {
  outcomes: { table: "outcome", id: "key", content: "unit, name, value, time" },
  pairs: { table: "pair", id: "key", content: "fingerprint" },
  judgments: { table: "judgment", id: "key, judge, first, verdict" },
  labels: { table: "label", id: "key, reviewer", content: "verdict" },
};

/** For rows that speak of a pair: its id, and their line. */
const ABOUT_PAIRS: Partial<Record<ImportKind, string>> = {
  judgments: "SELECT key, line FROM judgment",
  labels: "SELECT key, line FROM label",
  feedback: "SELECT unit AS key, line FROM outcome",
};

// These queries group instead of joining: the planner has no statistics on rows that are not yet committed.
async function firstOffender(
  tx: Transaction,
  { versionId, importId }: Staged,
  query: string,
): Promise<Offender | undefined> {
  const [offender] = await tx.$queryRawUnsafe<Offender[]>(`${query} ORDER BY 1 LIMIT 1`, versionId, importId);
  return offender;
}

export async function whyConflicting(tx: Transaction, staged: Staged): Promise<Reason | null> {
  const { table, id, content } = IDENTITY[staged.kind] ?? {};
  if (!content) return null;
  const offender = await firstOffender(
    tx,
    staged,
    `SELECT max(line) FILTER (WHERE import_id = $2) AS line, key AS name
     FROM ${table} JOIN active_import USING (import_id) WHERE version_id = $1::uuid AND key IS NOT NULL
     GROUP BY ${id} HAVING min(ROW(${content})::text) <> max(ROW(${content})::text)`,
  );
  if (!offender) return null;
  const what = `Line ${offender.line}: the id "${offender.name}" is already known with different content.`;
  return conflict("id-conflict", `${what} Correct the row, or withdraw the earlier import. Nothing was imported.`);
}

export async function whyOrphaned(tx: Transaction, staged: Staged): Promise<Reason | null> {
  const aboutPairs = ABOUT_PAIRS[staged.kind];
  if (!aboutPairs) return null;
  const offender = await firstOffender(
    tx,
    staged,
    `SELECT min(line) AS line, key AS name FROM (
       ${aboutPairs} WHERE import_id = $2
       UNION ALL SELECT key, NULL FROM active_pair WHERE version_id = $1::uuid
     ) ids GROUP BY key HAVING count(line) = count(*)`,
  );
  if (!offender) return null;
  const what = `Line ${offender.line}: no pair has the id "${offender.name}".`;
  return conflict("unknown-pair", `${what} Import the pairs first. Nothing was imported.`);
}

/** Without ids, a repeated unit may be new events or the old ones again, and only the owner knows which. */
export async function whyAmbiguousRepeat(tx: Transaction, staged: Staged): Promise<Reason | null> {
  if (staged.kind !== "units" && staged.kind !== "outcomes") return null;
  const offender = await firstOffender(
    tx,
    staged,
    `SELECT min(line) FILTER (WHERE import_id = $2) AS line, unit AS name FROM (
       SELECT import_id, line, unit FROM outcome WHERE key IS NULL
       UNION ALL SELECT import_id, line, unit FROM exposure JOIN import ON id = import_id AND kind = 'units'
     ) unidentified JOIN active_import USING (import_id) WHERE version_id = $1::uuid
     GROUP BY unit HAVING bool_or(import_id = $2) AND bool_or(import_id <> $2)`,
  );
  if (!offender) return null;
  const what = `Line ${offender.line}: the unit "${offender.name}" is in an earlier file too, and without event ids its events could count twice.`;
  return conflict("append-required", `${what} If these are further events, use --append. Nothing was imported.`);
}

/** Staged rows whose id an earlier row already has. They are stored, and count once. */
export async function countDuplicates(tx: Transaction, { versionId, importId, kind }: Staged): Promise<number> {
  const { table, id } = IDENTITY[kind] ?? {};
  if (!table) return 0;
  const [{ duplicates }] = await tx.$queryRawUnsafe<[{ duplicates: number }]>(
    `SELECT coalesce(sum(least(staged, total - 1)), 0)::int AS duplicates FROM (
       SELECT count(*) AS total, count(*) FILTER (WHERE import_id = $2) AS staged
       FROM ${table} JOIN active_import USING (import_id) WHERE version_id = $1::uuid AND key IS NOT NULL GROUP BY ${id}
     ) ids`,
    versionId,
    importId,
  );
  return duplicates;
}
