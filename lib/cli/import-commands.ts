import { open } from "node:fs/promises";
import { basename } from "node:path";
import type { Command } from "commander";
import type { ImportResult } from "@/lib/contracts/imports";
import { describeImport } from "@/lib/contracts/wording";
import { type ClientOptions, experimentPath, print, request, versionCommand } from "./client";

export function addImportCommands(program: Command): void {
  versionCommand(program, "import <key> <file>", "import CSV, TSV, JSON Lines or a JSON array into the running version")
    .option("--as <kind>", "units, exposures or outcomes for an A/B test; pairs, judgments or labels for a shadow")
    .option(
      "--map <field=column>",
      "name the file's column for a field; repeatable",
      (entry, all: string[]) => [...all, entry],
      [],
    )
    .option("--unit-per-row", "number the rows of a file that has no ids")
    .option("--append", "accept rows that could be repeats of an earlier file's")
    .option("--dry-run", "check and count the file, and store nothing")
    .option("--decimal <mark>", "point or comma, where numbers are ambiguous")
    .option("--date-order <order>", "dmy or mdy, where dates are ambiguous")
    .option("--zone <zone>", "the time zone of times that name none (default: UTC)")
    .action(async (key: string, file: string, { json, ...query }: ClientOptions) => {
      const body = (await open(file)).createReadStream();
      const result = await request<ImportResult>(experimentPath(key, "imports"), {
        query: { ...query, file: basename(file) },
        body,
      });
      print({ json }, result, describeImport(result), ...result.notes);
    });

  versionCommand(program, "withdraw-import <key> <id>", "take a wrong import out of the running version").action(
    async (key: string, id: string, options: ClientOptions) => {
      const path = experimentPath(key, "imports", encodeURIComponent(id));
      print(
        options,
        await request(path, { method: "DELETE", query: { version: options.version } }),
        `Import ${id} is withdrawn.`,
      );
    },
  );
}
