import { isStorable } from "@/lib/contracts/primitives";
import type { Json } from "@/lib/contracts/review";
import type { Layout } from "./layout";
import { BadCell } from "./numbers";
import { lookUp, parseNested } from "./read-json";
import { badFile, foldName, placeOf, type SourceRow } from "./source-row";

const MAX_ID_LENGTH = 500;
const NO_VALUE = /^(|na|n\/a|#n\/a|nan|null|none|\\n)$/i;
// Inside these limits, sums of cubes neither overflow nor underflow.
const [SMALLEST, LARGEST] = [1e-50, 1e50];

/** Typed access to one row's fields. Every complaint names the line, the column and the value. */
export class Row {
  constructor(
    private readonly source: SourceRow,
    private readonly layout: Layout,
  ) {}

  raw(field: string): Json | undefined {
    const column = this.layout.columnOf(field);
    const value = column ? this.source.cell(column) : undefined;
    if (value !== undefined) this.layout.seen.add(field);
    return value;
  }

  fail(field: string, complaint: string): never {
    const value = this.raw(field);
    if (value === undefined) throw this.layout.missingColumn(field, this.source);
    const shown = value === "" ? "a blank cell" : JSON.stringify(value).slice(0, 80).toWellFormed();
    throw badFile(`${placeOf(this.source)}, column "${this.layout.columnOf(field)}": ${shown} ${complaint}.`);
  }

  require<Value>(field: string, value: Value | null): Value {
    return value ?? this.fail(field, "needs a value");
  }

  /** Always text, spelt as given. */
  optionalId(field: string): string | null {
    const value = this.raw(field) ?? "";
    if (typeof value === "object") this.fail(field, "must be text");
    const id = String(value).trim();
    if (id.length > MAX_ID_LENGTH) this.fail(field, `is over ${MAX_ID_LENGTH} characters`);
    if (!isStorable(id)) this.fail(field, "holds U+0000 or half a surrogate pair");
    return id ? id.normalize("NFC") : null;
  }

  id(field: string): string {
    const id = this.require(field, this.optionalId(field));
    if (/^\d[.,]\d+E\+\d\d$/.test(id))
      this.fail(field, "is an id that a spreadsheet has rounded. Export the column as text");
    return id;
  }

  /** The option that the cell names, whatever its letter case. */
  optionalChoice<Option extends string>(field: string, options: readonly Option[]): Option | null {
    const text = this.optionalId(field);
    if (text === null) return null;
    return matchOption(text, options) ?? this.fail(field, `must be one of: ${options.join(", ")}`);
  }

  choice<Option extends string>(field: string, options: readonly Option[]): Option {
    return this.require(field, this.optionalChoice(field, options));
  }

  number(field: string): number | null {
    const value = this.raw(field);
    const number =
      typeof value === "number"
        ? value
        : this.read(field, (text) => this.layout.readNumber(text, this.source.delimiter));
    if (number && !(Math.abs(number) >= SMALLEST && Math.abs(number) <= LARGEST)) {
      this.fail(field, `is out of range: its size must be from ${SMALLEST} to ${LARGEST}`);
    }
    return number;
  }

  time(field: string): string | null {
    return this.read(field, this.layout.readTime);
  }

  /** A list, which a table's cell holds as JSON. */
  list(field: string): Json[] {
    const value = this.raw(field) || [];
    const list = typeof value === "string" && value.startsWith("[") ? parseNested(value, placeOf(this.source)) : value;
    return Array.isArray(list) ? list : this.fail(field, "must be a JSON list");
  }

  /** The objects in a list, as rows whose fields are named `field.name`. */
  children(field: string): Row[] {
    return this.list(field).map((item) => {
      const cell = (column: string): Json | undefined => lookUp(item, column.slice(field.length + 1)) ?? "";
      return new Row({ ...this.source, cell }, this.layout);
    });
  }

  private read<Value>(field: string, parse: (text: string) => Value): Value | null {
    const text = this.optionalId(field) ?? "";
    try {
      return NO_VALUE.test(text) ? null : parse(text);
    } catch (error) {
      if (error instanceof BadCell) this.fail(field, error.message);
      throw error;
    }
  }
}

export function matchOption<Option extends string>(text: string, options: readonly Option[]): Option | undefined {
  if (options.includes(text as Option)) return text as Option;
  const alike = options.filter((option) => foldName(option) === foldName(text));
  return alike.length === 1 ? alike[0] : undefined;
}
