import { pipeline } from "node:stream/promises";
import { setTimeout } from "node:timers/promises";
import { type Command, Option } from "commander";
import type { SealedRecord } from "@/lib/contracts/record";
import type { DecisionOutcome } from "@/lib/contracts/requests";
import type { VersionView } from "@/lib/contracts/version";
import { ACTION_NAMES } from "@/lib/contracts/wording";
import {
  clientCommand,
  type ClientOptions,
  CommandFailure,
  experimentPath,
  print,
  request,
  requestStream,
  serverUrl,
  versionCommand,
} from "./client";

const BEFORE_THE_FINAL_RECORD = ["running", "stopped"];

function whatItWaitsFor({ state, review }: VersionView): string {
  if (state === "running") return "the version to stop";
  return review?.status === "open" ? `reviewers: ${review.settled} of ${review.pairs} pairs are settled` : "the worker";
}

function newestRecord(key: string, version: string | undefined): Promise<SealedRecord> {
  return request(experimentPath(key, "record"), { query: { version } });
}

/** Waits for the newest launched version, so that an older version's record is never taken for its result. */
async function awaitFinalRecord(key: string, asked: string | undefined): Promise<SealedRecord> {
  const read = (version?: string): Promise<VersionView> => request(experimentPath(key), { query: { version } });
  const version = asked ?? String((await read()).versions.find(({ launched }) => launched)?.number ?? "");
  let said = "";
  for (let pauseMs = 50; ; pauseMs = Math.min(2000, pauseMs * 1.2)) {
    const view = await read(version || undefined);
    if (!BEFORE_THE_FINAL_RECORD.includes(view.state)) {
      const record = view.record && (await newestRecord(key, String(view.version)));
      if (record?.look.final) return record;
      throw new CommandFailure(`Version ${view.version} of ${key} is not on its way to a record.`);
    }
    if (said !== whatItWaitsFor(view)) console.error(`Waiting for ${(said = whatItWaitsFor(view))}.`);
    await setTimeout(pauseMs);
  }
}

function describeRecord({ experiment, version, look, recommendation, checks, seal }: SealedRecord): string[] {
  const line = (status: string, text: string): string => `  ${status.replace("_", " ").padEnd(13)}${text}`;
  return [
    `${experiment} version ${version}${look.final ? "" : `, interim look ${look.number}`}`,
    recommendation.summary,
    ...(recommendation.excluded ?? []).map(({ attribute, value, why }) =>
      line("left out", `${attribute} = ${value}: ${why}`),
    ),
    "",
    ...recommendation.criteria.map(({ status, variant, message, title }) =>
      line(status, `${variant ? `${variant}: ` : ""}${status === "not_checked" ? `${title}: ` : ""}${message}`),
    ),
    ...checks.map(({ status, title, message }) => line(status, `${title}: ${message}`)),
    "",
    seal.digest,
    `${serverUrl()}/records/${seal.digest.replace("sha256:", "")}`,
  ];
}

export function addRecordCommands(program: Command): void {
  versionCommand(program, "record <key>", "print the newest record")
    .option("--wait", "wait for the final record")
    .addOption(new Option("--csv", "print its findings as CSV").conflicts("json"))
    .action(async (key: string, options: ClientOptions & { wait?: boolean; csv?: boolean }) => {
      const record = await (options.wait ? awaitFinalRecord : newestRecord)(key, options.version);
      if (options.csv) await pipeline(await requestStream(`records/${record.seal.digest}/findings`), process.stdout);
      else print(options, record, ...describeRecord(record));
    });

  clientCommand(program, "decide <key> <action>", "record the decision: ship, reject or gather_more")
    .requiredOption("--digest <digest>", "the digest of the record that you read")
    .requiredOption("--reason <text>", "why")
    .option("--variant <key>", "the treatment to ship")
    .action(async (key: string, action: string, { json, ...decision }: ClientOptions) => {
      const outcome = await request<DecisionOutcome>(experimentPath(key, "decide"), { body: { action, ...decision } });
      const what = [ACTION_NAMES[outcome.action].toLowerCase(), outcome.variant, outcome.override && "(an override)"]
        .filter(Boolean)
        .join(" ");
      print(
        { json },
        outcome,
        outcome.final ? `Decided: ${what}.` : `Proposed: ${what}. Another approver must decide the same.`,
      );
    });

  program
    .command("audit")
    .description("print the whole audit log as signed JSON Lines (admins)")
    .action(async () => pipeline(await requestStream("audit"), process.stdout));

  clientCommand(program, "verify [file]", "check an exported record or audit log; with no file, the server's audit log")
    .option("--key <file>", "the public key to check against (default: the server's)")
    .action(async (file: string | undefined, options: ClientOptions & { key?: string }) => {
      const { verify } = await import("./verify");
      const { message, ...result } = await verify(file, options.key);
      print(options, result, message);
    });
}
