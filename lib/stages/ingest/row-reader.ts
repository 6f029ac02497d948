import { attributesOf, type Definition } from "@/lib/contracts/definition";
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

/** Reads the attributes that the plan names, each from a column of its own or from `attributes`. */
export function attributeReader(definition: Definition): {
  fields: string[];
  read: (row: Row) => Record<string, string>;
} {
  const attributes = [...attributesOf(definition)];
  return {
    fields: attributes.map(([attribute]) => attribute),
    read: (row) =>
      Object.fromEntries(
        attributes.flatMap(([attribute, values]) => {
          const value = row.optionalId(attribute) ?? row.optionalId(`attributes.${attribute}`);
          return value === null ? [] : [[attribute, matchOption(value, values) ?? value]];
        }),
      ),
  };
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
