import { MAX_JSON_ARRAY_BYTES, MAX_ROW_BYTES } from "@/lib/contracts/imports";
import type { Json } from "@/lib/contracts/review";
import { isObject, isTooDeep, MAX_DEPTH, parseJson } from "@/lib/rules/json";
import { badFile, foldName, placeOf, type SourceRow } from "./source-row";

function parseOrComplain(text: string, place: string): Json {
  try {
    return parseJson(text);
  } catch (error) {
    const hint = /:\s*-?(NaN|Infinity)\b/.test(text) ? " JSON has no NaN or Infinity: write null." : "";
    throw badFile(`${place} is not valid JSON: ${(error as Error).message.toWellFormed()}.${hint}`);
  }
}

/** A dotted column reaches into nested objects. */
export function lookUp(value: Json | undefined, column: string): Json | undefined {
  if (!isObject(value)) return undefined;
  if (Object.hasOwn(value, column)) return value[column];
  const dot = column.indexOf(".");
  const nested = dot > 0 ? lookUp(lookUp(value, column.slice(0, dot)), column.slice(dot + 1)) : undefined;
  if (nested !== undefined) return nested;
  const folded = foldName(column);
  return Object.entries(value).find(([key]) => foldName(key) === folded)?.[1];
}

export function parseNested(text: string, place: string): Json {
  const value = parseOrComplain(text, place);
  if (isTooDeep(value)) throw badFile(`${place} is nested more than ${MAX_DEPTH} levels deep.`);
  return value;
}

function toRow(value: Json, line: number, format: "lines" | "array"): SourceRow {
  if (!isObject(value)) throw badFile(`${placeOf({ line, format })} must be a JSON object.`);
  return { line, format, cell: (column) => lookUp(value, column), columns: () => Object.keys(value) };
}

export async function* readJsonLines(text: AsyncIterable<string>): AsyncGenerator<SourceRow> {
  let line = 0;
  function* rowsOf(lines: string[]): Generator<SourceRow> {
    for (const json of lines) {
      line++;
      if (json.trim()) yield toRow(parseNested(json, `Line ${line}`), line, "lines");
    }
  }

  let unfinished = "";
  for await (const chunk of text) {
    const lines = chunk.split("\n");
    lines[0] = unfinished + lines[0];
    if (lines[0].length > MAX_ROW_BYTES) throw badFile(`Line ${line + 1} is over the limit of 4 MiB for a row.`);
    unfinished = lines.pop() ?? "";
    yield* rowsOf(lines);
  }
  yield* rowsOf([unfinished]);
}

export async function* readJsonArray(text: AsyncIterable<string>): AsyncGenerator<SourceRow> {
  let json = "";
  for await (const chunk of text) {
    json += chunk;
    if (json.length > MAX_JSON_ARRAY_BYTES)
      throw badFile("A JSON array may hold up to 128 MiB. Use JSON Lines for more.");
  }
  for (const [index, item] of (parseNested(json, "The file") as Json[]).entries())
    yield toRow(item, index + 1, "array");
}
