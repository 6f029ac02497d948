import type { ImportOptions } from "@/lib/contracts/imports";
import { didYouMean } from "@/lib/contracts/parse";
import { invalid, Refusal } from "@/lib/contracts/refusal";
import { numberReader } from "./numbers";
import { badFile, foldName, placeOf, type SourceRow } from "./source-row";
import { timeReader } from "./times";

/** What holds for a whole file: which column serves each field, and how numbers and times are spelt. */
export class Layout {
  readonly readNumber: ReturnType<typeof numberReader>;
  readonly readTime: (text: string) => string;
  readonly mapping = new Map<string, string>();
  /** The fields that some row has had a cell for. */
  readonly seen = new Set<string>();

  constructor(
    options: ImportOptions,
    private readonly fields: string[],
  ) {
    this.readNumber = numberReader(options.decimal);
    this.readTime = timeReader(options);
    for (const entry of options.map) {
      const field = entry.slice(0, entry.indexOf("=")).trim();
      if (!fields.includes(field)) {
        const hint = didYouMean(field, fields) || ` The fields are: ${fields.join(", ")}.`;
        throw new Refusal(invalid("unknown-field", `There is no field "${field}" to map.${hint}`));
      }
      this.mapping.set(field, entry.slice(entry.indexOf("=") + 1).trim());
    }
  }

  /** Empty for a field that `--map FIELD=` says the file does not have. */
  columnOf(field: string): string {
    return this.mapping.get(field) ?? field;
  }

  missingColumn(field: string, row: SourceRow): Refusal {
    const [column, columns] = [this.columnOf(field), row.columns()];
    const where = row.format === "table" ? "The file has no column" : `${placeOf(row)} has no field`;
    const found = `It has: ${columns.slice(0, 30).join(", ").slice(0, 600)}.${didYouMean(column, columns)}`;
    return badFile(`${where} "${column}". ${found} Name the right one with --map ${field}=COLUMN.`);
  }

  /** Refuses a file that lacks a column that it must have, or seems to have an optional one under another name. */
  requireColumns(row: SourceRow, expected: string[], lookalikes: Record<string, string[]> = {}): void {
    const isAbsent = (field: string): boolean =>
      this.columnOf(field) !== "" && !this.seen.has(field) && !this.seen.has(`attributes.${field}`);
    const missing = [...this.mapping.keys(), ...expected].find(isAbsent);
    if (missing) throw this.missingColumn(missing, row);

    const read = this.fields.map((field) => foldName(this.columnOf(field)));
    const unread = row.columns().filter((column) => !read.includes(foldName(column)));
    for (const [field, names] of Object.entries(lookalikes)) {
      const column = isAbsent(field) && unread.find((each) => names.map(foldName).includes(foldName(each)));
      if (column)
        throw badFile(
          `There is no "${field}", but there is "${column}". Use it with --map ${field}=${column}, or ignore it with "--map ${field}=".`,
        );
    }
  }
}
