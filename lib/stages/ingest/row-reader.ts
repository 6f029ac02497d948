import { attributesOf, type Definition } from "@/lib/contracts/definition";
import { formatList } from "@/lib/contracts/wording";
import { matchOption, type Row } from "./files/row";

export type RowTable = "exposure" | "outcome" | "pair" | "judgment" | "label" | "failure";

/** Turns the rows of one kind of file into rows of Docket's tables. */
export type RowReader = {
  /** Every field that `--map` may name. */
  fields: string[];
  /** Fields that may be blank in any row, though the file must have them. */
  expected: string[];
  /** For optional fields, other names that their column may have. Ignoring such a column would change the result. */
  lookalikes?: Record<string, string[]>;
  /** `id` is set by `--unit-per-row`. */
  read: (row: Row, id: string | undefined) => [RowTable, Record<string, unknown>][];
  /** What the owner should know about rows that were stored and will not be used. */
  notes?: () => string[];
};

export const TIME_LOOKALIKES = ["timestamp", "datetime", "date", "ts", "created_at", "exposed_at"];

type AttributeReader = { fields: string[]; read: (row: Row) => Record<string, string>; notes: () => string[] };

/** Reads the attributes that the plan names, each from a column of its own or from `attributes`. */
export function attributeReader(definition: Definition): AttributeReader {
  const attributes = [...attributesOf(definition)].map(([attribute, values]) => ({
    attribute,
    values,
    unseen: new Set(values),
  }));
  return {
    fields: attributes.map(({ attribute }) => attribute),
    read(row) {
      const found: [string, string][] = [];
      for (const { attribute, values, unseen } of attributes) {
        const text = row.optionalId(attribute) ?? row.optionalId(`attributes.${attribute}`);
        if (text === null) continue;
        const value = matchOption(text, values) ?? text;
        unseen.delete(value);
        found.push([attribute, value]);
      }
      return Object.fromEntries(found);
    },
    notes: () =>
      attributes
        .filter(({ unseen }) => unseen.size > 0)
        .map(
          ({ attribute, unseen }) =>
            `No row has ${attribute} = ${formatList([...unseen], "disjunction")}, which the plan names.`,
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
