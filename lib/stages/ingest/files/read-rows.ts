import { createReadStream } from "node:fs";
import { buffer } from "node:stream/consumers";
import { createGunzip } from "node:zlib";
import { MAX_FILE_BYTES } from "@/lib/contracts/imports";
import { Refusal, tooLarge } from "@/lib/contracts/refusal";
import { readJsonArray, readJsonLines } from "./read-json";
import { readTable } from "./read-table";
import { badFile, type SourceRow } from "./source-row";

const GZIP = "1f8b";
const ZIP = "504b0304";
const HEAD_LENGTH = 64_000;

async function* readText(path: string): AsyncGenerator<string> {
  const magic = (await buffer(createReadStream(path, { end: 3 }))).toString("hex");
  if (magic === ZIP) throw badFile("This is a zip archive or a workbook. Save the sheet as CSV.");

  const file = createReadStream(path);
  const decoder = new TextDecoder("utf-8", { fatal: true });
  let bytes = 0;
  try {
    for await (const chunk of (magic.startsWith(GZIP) ? file.pipe(createGunzip()) : file) as AsyncIterable<Buffer>) {
      bytes += chunk.length;
      if (bytes > MAX_FILE_BYTES) throw new Refusal(tooLarge("too-large", "The file unpacks to over 2 GiB. Split it."));
      yield decoder.decode(chunk, { stream: true });
    }
    yield decoder.decode();
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === "ERR_ENCODING_INVALID_ENCODED_DATA") throw badFile("The file is not UTF-8 text. Save it as UTF-8.");
    throw code?.startsWith("Z_") ? badFile("The gzip file is damaged or cut short.") : error;
  } finally {
    file.destroy();
  }
}

/** Streams CSV, TSV, JSON Lines or a JSON array. `expectedColumns` tell a table's header from a title above it. */
export async function readRows(path: string, expectedColumns: string[]): Promise<AsyncIterable<SourceRow>> {
  let head = "";
  for await (const chunk of readText(path)) {
    head += chunk;
    if (head.length >= HEAD_LENGTH) break;
  }
  if (/^\s*\{/.test(head)) return readJsonLines(readText(path));
  if (/^\s*\[\s*[{\]]/.test(head)) return readJsonArray(readText(path));
  return readTable(readText(path), head, expectedColumns);
}
