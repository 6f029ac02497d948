import { type Command, InvalidArgumentError, Option } from "commander";
import type { AddUserOptions } from "./server/add-user";
import type { StartOptions } from "./server/start";

function parsePort(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > 65535)
    throw new InvalidArgumentError("A port is a number from 0 to 65535.");
  return Number(text);
}

/** These load the server's code only when run, which keeps the client commands quick. */
export function addServerCommands(program: Command): void {
  program
    .command("start")
    .description("run PostgreSQL (unless DATABASE_URL is set), the console and the worker")
    .option("--port <number>", "0 picks a free one", parsePort, 3000)
    .option("--host <address>", "the address to listen on", "127.0.0.1")
    .option("--data <folder>", "where the database and the secrets are kept")
    .option("--demo", "serve simulated experiments, with one-click sign-in")
    .option("--solo", "lift every second-person rule, until an admin restores them")
    .option("--new-signing-key", "start although the newest record was signed with another key")
    .addOption(new Option("--dev", "recompile pages as they are edited").hideHelp())
    .action(async (options: StartOptions) => (await import("./server/start")).start(options));

  program
    .command("user")
    .description("manage people, on the server's machine")
    .command("add <email>")
    .description("add a person or set their roles, and print a link that sets their password")
    .requiredOption("--roles <list>", "any of admin, owner, approver, reviewer, viewer, with commas")
    .option("--name <name>", "how to show them")
    .option("--data <folder>", "the server's data folder")
    .option("--print-token", "print only a new API token")
    .action(async (email: string, options: AddUserOptions) =>
      (await import("./server/add-user")).addUser(email, options),
    );
}
