import { floatArray, textArray } from "@/lib/platform/binary-arrays";
import { db } from "@/lib/platform/database";
import type { ExposureRow, OutcomeRow, RefusedRow } from "./read-events";

/** Rows of one table, as the arrays that `sent` unnests. `sent` gives the table's columns, and each row's `place`. */
type Insertion = { table: string; key: string; content: string; sent: string; arrays: Buffer[] };

/** `conflicts` are the batch's indexes of rows whose key is stored with other content. */
export type Stored = { accepted: number; conflicts: number[] };

async function insert(rows: { index: number }[], insertion: Insertion, now: Date): Promise<Stored> {
  if (rows.length === 0) return { accepted: 0, conflicts: [] };
  const { table, key, content, sent, arrays } = insertion;
  // In the key's order, or two batches that share rows could deadlock.
  const accepted = await db.$executeRawUnsafe(
    `INSERT INTO ${table} (${key}, ${content}, received_at)
     SELECT ${key}, ${content}, $${arrays.length + 1}::timestamptz FROM (${sent}) sent ORDER BY ${key}, place
     ON CONFLICT DO NOTHING`,
    ...arrays,
    now,
  );
  if (accepted === rows.length) return { accepted, conflicts: [] };

  const differing = await db.$queryRawUnsafe<{ place: number }[]>(
    `SELECT place::int FROM (SELECT ${key}, place, row(${content}) AS as_sent FROM (${sent}) sent) sent
     JOIN ${table} USING (${key}) WHERE as_sent <> row(${content})`,
    ...arrays,
  );
  return { accepted, conflicts: differing.map(({ place }) => rows[place - 1]!.index) };
}

export function storeExposures(rows: ExposureRow[], now: Date): Promise<Stored> {
  const texts = (["versionId", "unit", "variant", "attributes"] as const).map((field) => rows.map((row) => row[field]));
  const numbers = (["timeMs", "offHash"] as const).map((field) => rows.map((row) => Number(row[field])));
  const insertion = {
    table: "live_exposure",
    key: "version_id, unit, time, variant",
    content: "attributes, off_hash",
    sent: `
      SELECT version_id::uuid, unit COLLATE "C", variant COLLATE "C", attributes::jsonb,
        to_timestamp(ms / 1000)::timestamptz(3) AS time, off_hash <> 0 AS off_hash, place
      FROM unnest($1::text[], $2::text[], $3::text[], $4::text[], $5::float8[], $6::float8[])
        WITH ORDINALITY AS arrays (version_id, unit, variant, attributes, ms, off_hash, place)`,
    arrays: [...texts.map(textArray), ...numbers.map(floatArray)],
  };
  return insert(rows, insertion, now);
}

export function storeOutcomes(rows: OutcomeRow[], now: Date): Promise<Stored> {
  const texts = (["id", "unitType", "unit", "name"] as const).map((field) => rows.map((row) => row[field]));
  const numbers = (["timeMs", "value"] as const).map((field) => rows.map((row) => row[field]));
  const insertion = {
    table: "live_outcome",
    key: "id",
    content: "unit_type, unit, name, time, value",
    sent: `
      SELECT id COLLATE "C", unit_type COLLATE "C", unit COLLATE "C", name COLLATE "C",
        to_timestamp(ms / 1000)::timestamptz(3) AS time, value, place
      FROM unnest($1::text[], $2::text[], $3::text[], $4::text[], $5::float8[], $6::float8[])
        WITH ORDINALITY AS arrays (id, unit_type, unit, name, ms, value, place)`,
    arrays: [...texts.map(textArray), ...numbers.map(floatArray)],
  };
  return insert(rows, insertion, now);
}

export async function storeRefusals(rows: RefusedRow[], receivedAt: Date): Promise<void> {
  if (rows.length === 0) return;
  const inOrder = rows.toSorted((first, second) => first.digest.localeCompare(second.digest));
  await db.refusedEvent.createMany({ data: inOrder.map((row) => ({ ...row, receivedAt })), skipDuplicates: true });
}
