import { invalid, Refusal } from "@/lib/contracts/refusal";
import type { Json } from "@/lib/contracts/review";

/** A row as the file has it. `cell` is undefined for a column that the row lacks. */
export type SourceRow = {
  /** The line in the file, or the position in a JSON array. */
  line: number;
  format: "table" | "lines" | "array";
  delimiter?: string;
  cell: (column: string) => Json | undefined;
  columns: () => string[];
};

/** Headers match whatever their letter case, spacing or word separators. */
export function foldName(name: string): string {
  return name
    .normalize("NFC")
    .toLowerCase()
    .replace(/[\s_-]+/g, "");
}

export function placeOf({ line, format }: Pick<SourceRow, "line" | "format">): string {
  return `${format === "array" ? "Item" : "Line"} ${line}`;
}

export function badFile(message: string): Refusal {
  return new Refusal(invalid("bad-file", `${message} Nothing was imported.`));
}
