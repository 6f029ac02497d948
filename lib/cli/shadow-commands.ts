import { pipeline } from "node:stream/promises";
import { Argument, type Command } from "commander";
import type { FailureList } from "@/lib/contracts/triage";
import { plural } from "@/lib/contracts/wording";
import { type ClientOptions, experimentPath, print, request, requestStream, versionCommand } from "./client";

export function addShadowCommands(program: Command): void {
  versionCommand(program, "failures <key>", "list the candidate's critical failures")
    .option("--page <number>", "ten to a page")
    .action(async (key: string, options: ClientOptions & { page?: string }) => {
      const list = await request<FailureList>(experimentPath(key, "failures"), {
        query: { version: options.version, page: options.page },
      });
      const lines = list.failures.map(({ id, pair, check, detail, triage }) =>
        [id, triage?.ruling ?? "awaiting", check, JSON.stringify(pair), JSON.stringify(detail)].join("\t"),
      );
      print(
        options,
        list,
        ...lines,
        list.pages > 0 ? `Page ${options.page ?? 1} of ${list.pages}.` : "There are none.",
      );
    });

  versionCommand(program, "triage <key>", "rule on critical failures, by their ids or their check")
    .addArgument(new Argument("<ruling>").choices(["confirmed", "dismissed"]))
    .argument("[ids...]")
    .option("--check <key>", "every failure of this check that awaits triage")
    .requiredOption("--reason <text>", "why")
    .action(
      async (
        key: string,
        ruling: string,
        ids: string[],
        options: ClientOptions & { check?: string; reason: string },
      ) => {
        const body = { ruling, reason: options.reason, check: options.check, ids: ids.length > 0 ? ids : undefined };
        const result = await request<{ failures: number }>(experimentPath(key, "failures"), {
          query: { version: options.version },
          body,
        });
        print(options, result, `${plural(result.failures, "failure")} ${ruling}.`);
      },
    );

  versionCommand(program, "pairs <key>", "print a sealed shadow's pairs, unblinded, as JSON Lines").action(
    async (key: string, { version }: ClientOptions) =>
      pipeline(await requestStream(experimentPath(key, "pairs"), { query: { version } }), process.stdout),
  );
}
