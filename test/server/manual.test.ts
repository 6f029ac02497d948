import { execFile } from "node:child_process";
import { readFileSync, symlinkSync } from "node:fs";
import { join, resolve } from "node:path";
import { promisify } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import { cleanEnv, startDocket } from "../docket";

test("the commands of the first experiment run as they are written", async () => {
  const docket = await startDocket();
  onTestFinished(docket.stop);
  symlinkSync(resolve("examples"), join(docket.folder, "examples"));
  const blocks = [...readFileSync("docs/first-experiment.md", "utf8").matchAll(/```sh\n(.*?)```/gs)].map(
    ([, block]) => block,
  );
  const alias = 'docket() { if [ "$1" = user ]; then set -- "$@" --data .; fi; "$NODE" "$BIN" "$@"; }';

  const { stdout } = await promisify(execFile)("bash", ["-ec", [alias, ...blocks].join("\n")], {
    cwd: docket.folder,
    env: { ...cleanEnv, DOCKET_URL: docket.url, NODE: process.execPath, BIN: resolve("bin/docket.js") },
  });

  expect(stdout).toMatch(
    /Ship treatment.*Decided: ship treatment.*intact and signed.*\/join\/.*model-swap version 1: stopped/s,
  );
});
