import type { Definition } from "@/lib/contracts/definition";
import { matchOption, type Row } from "./files/row";

export type RowTable = "exposure" | "outcome" | "pair" | "judgment" | "label";

/** Turns the rows of one kind of file into rows of Docket's tables. */
export type RowReader = {
  /** Every field that `--map` may name. */
  fields: string[];
  /** Fields that may be blank in any row, though the file must have them. */
  expected: string[];
  /** `id` is set by `--unit-per-row`. */
  read: (row: Row, id: string | undefined) => [RowTable, Record<string, unknown>][];
  /** What the owner should know about rows that were stored and will not be used. */
  notes?: () => string[];
};

export function attributeFields({ segments }: Definition): string[] {
  return segments.map(({ attribute }) => attribute);
}

/** Only the attributes that the plan names are kept, from a column of their own or from `attributes`. */
export function readAttributes(row: Row, { segments }: Definition): Record<string, string> {
  return Object.fromEntries(
    segments.flatMap(({ attribute, values }) => {
      const value = row.optionalId(attribute) ?? row.optionalId(`attributes.${attribute}`);
      return value === null ? [] : [[attribute, matchOption(value, values) ?? value]];
    }),
  );
}

/** Counts names that the definition does not know, to tell the owner about a typo before it is too late. */
export function strangers(
  known: string[],
  describe: (name: string, rows: number) => string,
): {
  match: (name: string) => string;
  notes: () => string[];
} {
  const counts = new Map<string, number>();
  return {
    match(name) {
      const match = matchOption(name, known);
      if (!match && (counts.has(name) || counts.size < 20)) counts.set(name, (counts.get(name) ?? 0) + 1);
      return match ?? name;
    },
    notes: () => [...counts].map(([name, rows]) => describe(name, rows)),
  };
}
