import { hash } from "node:crypto";
import type { ImportOptions } from "@/lib/contracts/imports";
import { insertRows, type Transaction } from "@/lib/platform/database";
import { readRows } from "./files/read-rows";
import { Layout } from "./files/layout";
import { Row } from "./files/row";
import { badFile, type SourceRow } from "./files/source-row";
import type { RowReader, RowTable } from "./row-reader";

const BATCH_BYTES = 2 ** 20;

type Staging = { importId: number; path: string; reader: RowReader; options: ImportOptions; firstRowId: number };

/** A sum of row hashes, so that the same rows in any order give the same fingerprint. */
class Fingerprint {
  private readonly lanes = new Uint32Array(8);

  add(text: string): void {
    const digest = hash("sha256", text, "buffer");
    for (let lane = 0; lane < 8; lane++) this.lanes[lane]! += digest.readUInt32LE(lane * 4);
  }

  toString(): string {
    return Array.from(this.lanes, (lane) => lane.toString(16).padStart(8, "0")).join("");
  }
}

/** A row without what depends on its place in the file or on how its text was saved. */
function essence(rows: ReturnType<RowReader["read"]>, isNumbered: boolean): string {
  const omitted = isNumbered ? { unit: undefined, key: undefined } : undefined;
  return JSON.stringify(
    rows
      .filter(([table]) => table !== "failure")
      .map(([, row]) => (row.fingerprint ? [omitted ?? row.key, row.fingerprint] : { ...row, ...omitted })),
  );
}

/** Streams a file into the row tables, a batch at a time. */
export async function stageRows(tx: Transaction, staging: Staging): Promise<{ rows: number; fingerprint: string }> {
  const { importId, path, reader, options, firstRowId } = staging;
  const layout = new Layout(options, reader.fields);
  const fingerprint = new Fingerprint();

  const requireColumns = (row: SourceRow): void => layout.requireColumns(row, reader.expected, reader.lookalikes);

  let batch = new Map<RowTable, object[]>();
  let batchBytes = 0;
  let writing: Promise<void> = Promise.resolve();
  // The next batch is parsed while PostgreSQL stores this one.
  const flush = async (): Promise<void> => {
    const full = batch;
    batch = new Map();
    batchBytes = 0;
    await writing;
    writing = (async () => {
      for (const [table, rows] of full) await insertRows(tx, table, rows);
    })();
    writing.catch(() => {});
  };

  let rows = 0;
  let firstRow: SourceRow | undefined;
  try {
    const expectedColumns = reader.fields.map((field) => layout.columnOf(field));
    for await (const source of await readRows(path, expectedColumns)) {
      const stored = reader.read(new Row(source, layout), options.unitPerRow ? String(firstRowId + rows) : undefined);
      // A table's rows all have the same columns, so it can be refused at once.
      if (!firstRow && source.format === "table") requireColumns(source);
      firstRow ??= source;
      rows++;

      const text = essence(stored, options.unitPerRow);
      fingerprint.add(text);
      batchBytes += text.length;
      for (const [table, row] of stored) {
        if (!batch.has(table)) batch.set(table, []);
        batch.get(table)?.push(Object.assign(row, { import_id: importId, line: source.line }));
        batchBytes += typeof row.content === "string" ? row.content.length : 0;
      }
      if (batchBytes >= BATCH_BYTES) await flush();
    }
    await flush();
  } finally {
    await writing;
  }

  if (!firstRow) throw badFile("The file has no rows.");
  requireColumns(firstRow);
  return { rows, fingerprint: fingerprint.toString() };
}
