import { setTimeout } from "node:timers/promises";
import type { Command } from "commander";
import { type Saved, STATE_NAMES, type VersionSummary, type VersionView } from "@/lib/contracts/version";
import {
  clientCommand,
  type ClientOptions,
  experimentPath,
  print,
  readTextFile,
  request,
  versionCommand,
} from "./client";

const QUEUE_PATIENCE_MS = 30_000;

function printSummary(options: ClientOptions, summary: VersionSummary): void {
  const { experiment, version, state, digest, errors, warnings } = summary;
  const issues = ["draft", "in_review"].includes(state) ? [...errors, ...warnings] : [];
  const headline = `${experiment} version ${version}: ${STATE_NAMES[state].toLowerCase()}`;
  print(options, summary, headline, digest, ...issues.map(({ level, message }) => `${level}: ${message}`));
}

function act(key: string, action: string, { version }: ClientOptions, body: object = {}): Promise<VersionSummary> {
  return request(experimentPath(key, action), { query: { version }, body });
}

/** So that a script can claim pairs as soon as `stop` returns. */
async function awaitQueue({ experiment, version }: VersionSummary): Promise<void> {
  const giveUpAt = Date.now() + QUEUE_PATIENCE_MS;
  for (;;) {
    const { review, judging } = await request<VersionView>(experimentPath(experiment), {
      query: { version: String(version) },
    });
    if (review?.status !== "preparing") return;
    if (Date.now() > giveUpAt) {
      const work = judging.some(({ finished }) => !finished) ? "asking the judges" : "drawing the sample";
      return console.error(`The worker is still ${work}. The queue opens when it is done.`);
    }
    await setTimeout(100);
  }
}

export function addExperimentCommands(program: Command): void {
  clientCommand(program, "apply <file>", "create or update a draft from YAML or JSON").action(
    async (file: string, options: ClientOptions) => {
      const saved = await request<Saved>("experiments", { body: { source: await readTextFile(file) } });
      if (saved.overwrote)
        console.error(
          `This file replaced an edit by ${saved.overwrote}. The experiment's page shows them what changed.`,
        );
      printSummary(options, saved);
    },
  );

  versionCommand(program, "show <key>", "print a version's state, digest and definition").action(
    async (key: string, options: ClientOptions) => {
      const view = await request<VersionView>(experimentPath(key), { query: { version: options.version } });
      printSummary(options, view);
      if (!options.json)
        console.log(`\n${view.source ?? "The definition is hidden, because you may review this version."}`);
    },
  );

  versionCommand(program, "approve <key>", "approve the version that has this digest")
    .requiredOption("--digest <digest>", "the digest that you read")
    .option("--acknowledge", "accept that digest's warnings")
    .action(async (key: string, options: ClientOptions & { digest: string; acknowledge?: boolean }) =>
      printSummary(
        options,
        await act(key, "approve", options, { digest: options.digest, acknowledge: options.acknowledge }),
      ),
    );

  versionCommand(program, "request-changes <key>", "send a submitted version back to its owner")
    .requiredOption("--comment <text>", "what should change")
    .action(async (key: string, options: ClientOptions & { comment: string }) =>
      printSummary(options, await act(key, "request-changes", options, { comment: options.comment })),
    );

  for (const [action, description] of Object.entries({
    submit: "submit the draft for approval",
    withdraw: "take a submitted version back to draft",
    launch: "launch the approved version",
    stop: "end collection, and so start the review or the analysis",
    kill: "end collection at once, whatever is missing",
    "close-review": "seal the record on the labels given so far",
    "skip-wait": "go on without the rest of the judging, or of the triage",
    unblind: "step out of the experiment's reviews, so as to read its pairs",
    archive: "put away a version that is not running",
  })) {
    versionCommand(program, `${action} <key>`, description).action(async (key: string, options: ClientOptions) => {
      const summary = await act(key, action, options);
      if (action === "stop") await awaitQueue(summary);
      printSummary(options, summary);
    });
  }
}
