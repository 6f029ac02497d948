import { pipeline } from "node:stream";
import { CsvError, parse } from "csv-parse";
import { MAX_ROW_BYTES } from "@/lib/contracts/imports";
import { badFile, foldName, type SourceRow } from "./source-row";

const DELIMITERS = [",", ";", "\t", "|"];
const LINE_END = /\r\n|\n|\r/g;
const MOST_TITLE_LINES = 30;

/** The header is the early line that names the most expected columns, under the delimiter that shows them. */
function findHeader(head: string, expectedColumns: string[]): { line: number; delimiter: string } {
  const expected = new Set(expectedColumns.map(foldName));
  const lines = head.split(LINE_END, MOST_TITLE_LINES);
  const candidates = lines.flatMap((text, index) =>
    DELIMITERS.map((delimiter) => {
      const names = text.split(delimiter).map((cell) => foldName(cell.replaceAll('"', "")));
      const known = new Set(names.filter((name) => expected.has(name))).size;
      return { line: index + 1, delimiter, known, width: names.filter(Boolean).length };
    }),
  );
  const firstFilled = lines.findIndex((text) => text.trim()) + 1;
  const [best] = candidates
    .filter(({ known, line }) => known > 0 || line === firstFilled)
    .sort((first, second) => second.known - first.known || second.width - first.width);
  return best ?? { line: 1, delimiter: "," };
}

function columnFinder(header: string[]): (column: string) => number {
  const found = new Map<string, number>();
  const find = (column: string): number => {
    const alike = header.filter((name) => foldName(name) === foldName(column));
    const matches = alike.includes(column) ? alike.filter((name) => name === column) : alike;
    if (matches.length > 1) throw badFile(`The header has ${matches.length} columns named "${column}". Keep one.`);
    const index = matches[0] === undefined ? -1 : header.indexOf(matches[0]);
    found.set(column, index);
    return index;
  };
  return (column) => found.get(column) ?? find(column);
}

function lineEndsIn(cells: string[]): number {
  return cells.reduce((count, cell) => count + (cell.match(LINE_END)?.length ?? 0), 0);
}

export async function* readTable(
  text: AsyncIterable<string>,
  head: string,
  expectedColumns: string[],
): AsyncGenerator<SourceRow> {
  const { line: headerLine, delimiter } = findHeader(head, expectedColumns);
  const parser = parse({
    delimiter,
    record_delimiter: ["\r\n", "\n", "\r"],
    relax_column_count: true,
    relax_quotes: true,
    trim: true,
    max_record_size: MAX_ROW_BYTES,
  });
  // Errors reach the loop below, through the parser.
  const records: AsyncIterable<string[]> = pipeline(text, parser, () => {});

  let header: { names: string[]; indexOf: (column: string) => number } | undefined;
  let nextLine = 1;
  try {
    for await (const cells of records) {
      const line = nextLine;
      nextLine += 1 + lineEndsIn(cells);
      if (line < headerLine || cells.every((cell) => cell === "")) continue;
      if (!header) {
        const names = cells.slice(0, cells.findLastIndex(Boolean) + 1);
        header = { names, indexOf: columnFinder(names) };
        continue;
      }

      const { names, indexOf } = header;
      if (cells.length < names.length || cells.findLastIndex(Boolean) >= names.length) {
        const fix = "Put quotes around any cell that holds the delimiter, and remove notes or totals.";
        throw badFile(`Line ${line} has ${cells.length} cells where the header has ${names.length}. ${fix}`);
      }
      yield { line, format: "table", delimiter, cell: (column) => cells[indexOf(column)], columns: () => names };
    }
  } catch (error) {
    throw error instanceof CsvError ? badFile(`The table cannot be read. ${error.message.slice(0, 200)}.`) : error;
  }
}
