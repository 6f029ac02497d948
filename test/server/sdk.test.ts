import { execFile } from "node:child_process";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { promisify } from "node:util";
import pg from "pg";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { clusterUrl } from "@/lib/platform/cluster/cluster";
import { createDocket } from "@/sdk/src/docket";
import { times } from "../definitions";
import { cleanEnv, launch, startDocket } from "../docket";
import { liveDefinition } from "../live-events";
import { scratchFolder } from "../scratch";

const application = scratchFolder();
let docket, owner, key;

beforeAll(async () => {
  docket = await startDocket();
  owner = await docket.user("owner@example.com", "owner,admin");
  key = (await owner.api("ingest-keys", { name: "Support bot" })).token;
  const definition = liveDefinition({
    key: "prompt-v2",
    eligibility: [{ attribute: "plan", in: ["pro"] }],
    variants: ["control", "treatment"].map((arm) => ({ key: arm, config: { prompt: `of ${arm}` } })),
  });
  await launch(
    owner,
    await docket.user("approver@example.com", "approver"),
    await docket.file("plan.json", definition),
  );
});
afterAll(async () => {
  rmSync(application, { recursive: true });
  await docket?.stop();
});

async function stored() {
  const { databasePassword } = JSON.parse(readFileSync(join(docket.folder, "secrets.json"), "utf8"));
  const client = new pg.Client(await clusterUrl(docket.folder, databasePassword));
  await client.connect();
  const { rows } = await client.query(`
    SELECT count(*)::int AS exposures, count(*) FILTER (WHERE off_hash)::int AS "offHash",
      (SELECT count(*)::int FROM live_outcome) AS outcomes FROM live_exposure`);
  await client.end();
  return rows[0];
}

test("the README's example runs on the packed package, and flushes as its process ends by itself", async () => {
  const env = { ...cleanEnv, DOCKET_URL: docket.url, DOCKET_KEY: key };
  const run = (program, ...args) => promisify(execFile)(program, args, { cwd: application, env });
  const tarball = (await run("npm", "pack", "--silent", resolve("sdk"))).stdout.trim();
  writeFileSync(join(application, "package.json"), '{"type": "module"}');
  await run("npm", "install", "--offline", "--no-audit", `./${tarball}`);
  writeFileSync(join(application, "bot.js"), /```js\n(.*?)```/s.exec(readFileSync("sdk/README.md", "utf8"))[1]);
  writeFileSync(join(application, "typed.ts"), 'import { createDocket } from "docket-sdk";\ncreateDocket(5);');

  const tsc = resolve("node_modules/.bin/tsc");
  const [bot, types] = await Promise.all([
    run(process.execPath, "bot.js"),
    run(tsc, "--noEmit", "--module", "nodenext", "typed.ts").catch((error) => error),
  ]);
  expect(bot).toEqual({
    stdout: expect.stringMatching(/^Answering with prompt of (control|treatment)\n$/),
    stderr: "",
  });
  expect(await stored()).toEqual({ exposures: 1, offHash: 0, outcomes: 1 });
  expect(types.stdout).toMatch(/^typed\.ts.* not assignable to parameter of type 'Options'\.\n$/);
});

test("an application keeps its arms and its events while Docket restarts, and hears of the kill switch", async () => {
  const errors = [];
  const client = createDocket({ url: docket.url, key, onError: ({ message }) => errors.push(message) });
  const serve = () =>
    times(600, (i) => {
      client.recordOutcome({ unitType: "account", unit: `用户-${i}`, name: "resolved", value: i % 2 });
      return client.expose("prompt-v2", `用户-${i}`, { plan: i % 3 ? "pro" : "free" })?.key;
    });
  expect(await client.ready(60_000)).toBe(true);
  const before = await stored();
  const arms = serve();
  expect(new Set(arms)).toEqual(new Set(["control", "treatment", undefined]));
  expect(await client.flush(60_000)).toBe(true);

  docket.child.kill("SIGINT");
  await docket.exited;
  expect(serve()).toEqual(arms);
  expect(await client.flush(100)).toBe(false);
  docket = await startDocket({ folder: docket.folder, flags: ["--port", new URL(docket.url).port] });

  client.recordOutcome({ unitType: "account", unit: "a-1", name: "resolved", value: NaN });
  expect(await client.flush(60_000)).toBe(true);
  expect(client.counts()).toEqual({ waiting: 0, accepted: 2000, duplicates: 0, rejected: 1, dropped: 0 });
  expect(await stored()).toEqual({ exposures: before.exposures + 800, offHash: 0, outcomes: before.outcomes + 1200 });
  expect(errors).toContainEqual(expect.stringMatching(/^Docket rejected an event: value must be/));

  await owner.api("experiments/prompt-v2/kill", {});
  await vi.waitFor(() => expect(client.assign("prompt-v2", "a-1").reason).toBe("not_running"), { timeout: 60_000 });
  expect(new Set(serve())).toEqual(new Set([undefined]));
  expect(await client.close(60_000)).toBe(true);
});
