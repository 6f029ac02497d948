import { Command } from "commander";
import { Refusal } from "@/lib/contracts/refusal";
import { addExperimentCommands } from "./experiment-commands";
import { addImportCommands } from "./import-commands";
import { addRecordCommands } from "./record-commands";
import { addServerCommands } from "./server-commands";
import { CommandFailure } from "./client";
import { addShadowCommands } from "./shadow-commands";

const program = new Command("docket")
  .description(
    "Decide whether a change to an LLM application ships.\nClient commands read DOCKET_URL and DOCKET_TOKEN.",
  )
  .showHelpAfterError("Add --help to see the usage.");

addServerCommands(program);
addExperimentCommands(program);
addImportCommands(program);
addShadowCommands(program);
addRecordCommands(program);

try {
  await program.parseAsync();
} catch (error) {
  // A system error, such as a missing file or a port in use, names its cause and needs no stack.
  const isExpected =
    error instanceof Refusal || error instanceof CommandFailure || Object.hasOwn(error as Error, "syscall");
  console.error(isExpected ? (error as Error).message : error);
  process.exit(1);
}
