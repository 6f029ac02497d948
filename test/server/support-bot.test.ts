import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, afterEach, beforeEach, expect, test, vi } from "vitest";
import { createBot } from "@/examples/support-bot/bot";
import { createShop } from "@/examples/support-bot/shop";
import { clusterUrl } from "@/lib/platform/cluster/cluster";
import { createDocket } from "@/sdk/src/docket";
import { times } from "../definitions";
import { answerQueue, startDocket } from "../docket";

let docket = await startDocket();
const owner = await docket.user("owner@example.com", "owner,admin");
const approver = await docket.user("approver@example.com", "approver");
const reviewer = await docket.user("script@example.com", "reviewer");
const { token: key } = await owner.api("ingest-keys", { name: "Support bot" });

// A second worker on the same database, whose clock the tests set.
const secrets = JSON.parse(readFileSync(join(docket.folder, "secrets.json"), "utf8"));
Object.assign(process.env, {
  DATABASE_URL: await clusterUrl(docket.folder, secrets.databasePassword),
  DOCKET_PUBLIC_URL: docket.url,
  DOCKET_SESSION_SECRET: secrets.sessionSecret,
  DOCKET_SIGNING_KEY: secrets.signingKey,
});
const { db } = await import("@/lib/platform/database");
const { watchVersion } = await import("@/lib/worker/watch-version");
const { advanceVersion } = await import("@/lib/worker/advance-version");
afterAll(() => db.$disconnect().then(docket.stop));

async function workInMinutes(experiment, minutes) {
  const { id } = await db.version.findFirstOrThrow({ where: { key: experiment }, orderBy: { number: "desc" } });
  const now = new Date(Date.now() + minutes * 60_000);
  await watchVersion(id, now);
  await advanceVersion(id, now);
}

let client, shop, reply;
let customers = 0;
beforeEach(() => {
  client = createDocket({ url: docket.url, key, onError: () => {} });
  shop = createShop();
  reply = createBot(client, shop.tools);
});
afterEach(() => client.close(0));

/** Launches an example's plan, and waits until the bot has heard of it. */
async function launch(file, change = (source) => source) {
  await client.close(0);
  const source = change(readFileSync(`examples/support-bot/${file}`, "utf8"));
  const { experiment } = await owner.api("experiments", { source });
  const { digest } = await owner.api(`experiments/${experiment}/submit`, {});
  await approver.api(`experiments/${experiment}/approve`, { digest, acknowledge: true });
  await owner.api(`experiments/${experiment}/launch`, {});
  client = createDocket({ url: docket.url, key, onError: () => {} });
  reply = createBot(client, shop.tools);
  await client.ready(30_000);
}
const withModel = (model) => (source) => source.replace("model: keen-2", `model: ${model}`);

async function serve(count) {
  const visits = times(count, () => shop.visit(++customers));
  const replies = [];
  for (const visit of visits) {
    replies.push(await reply(visit));
    await new Promise(setImmediate);
  }
  return { visits, replies };
}

const recordOf = (experiment) => owner.api(`experiments/${experiment}/record`);
const countsOf = (record, name) =>
  Object.fromEntries(record.tallies.find(({ key }) => key === name).states.map(({ key, count }) => [key, count]));

test("a live shadow recovers the planted preference, and copies only what its contract allows", async () => {
  await launch("shadow.yaml", (source) =>
    source.replace("timeoutMs: 2000", "queue: 1000").replace("labels: 80", "labels: 200"),
  );
  await serve(1000);
  expect(await client.flush(60_000)).toBe(true);
  await workInMinutes("support-shadow", 2);

  const items = await answerQueue(reviewer, ({ left }) => (left.output.includes("refunded") ? "left" : "right"));
  await workInMinutes("support-shadow", 2);
  const record = await recordOf("support-shadow");

  expect(items[0].input).toEqual({ message: expect.any(String) });
  expect(record).toMatchObject({ retrospective: false, recommendation: { action: "ship" } });
  // keen-2 alone solves 40% of cases, steady-1 alone 10%, and the rest are ties.
  expect(Math.abs(record.preference.estimate - 0.65)).toBeLessThan(0.08);
  expect(countsOf(record, "requests")).toEqual({
    ineligible: 0,
    unsampled: 1000 - record.pairs,
    overQuota: 0,
    forked: record.pairs,
  });
});

test("a candidate that hangs or throws changes no reply, and calls no real tool", async () => {
  await launch("shadow.yaml", (source) => withModel("erratic-4")(source).replace("timeoutMs: 2000", "timeoutMs: 20"));
  const { visits, replies } = await serve(120);
  await client.flush(60_000);

  const alone = createShop();
  const replyAlone = createBot(createDocket({ url: undefined, key: undefined, onError: () => {} }), alone.tools);
  for (const [turn, visit] of visits.entries()) expect(await replyAlone(visit)).toBe(replies[turn]);
  expect(shop.refunded).toEqual(alone.refunded);

  await owner.api("experiments/support-shadow/stop", {});
  await owner.api("experiments/support-shadow/close-review", {});
  await workInMinutes("support-shadow", 0);
  const { error, timeout, expired } = countsOf(await recordOf("support-shadow"), "candidate_runs");
  expect([error > 0, timeout > 0, expired]).toEqual([true, true, 0]);
});

test("a planted leak aborts the A/B test by itself, and the bot goes back to production", async () => {
  await launch("ab.yaml", withModel("leaky-3"));
  await serve(400);
  await client.flush(60_000);
  await workInMinutes("support-ab", 0);

  await vi.waitFor(() => expect(client.assign("support-ab", "anyone").reason).toBe("not_running"), { timeout: 30_000 });
  expect((await serve(100)).replies.filter((text) => text.includes("card"))).toEqual([]);
  await workInMinutes("support-ab", 10);
  expect((await recordOf("support-ab")).recommendation).toMatchObject({
    action: "reject",
    summary: expect.stringMatching(/abort/i),
  });
});

test("with Docket stopped midway, the bot serves on, and the A/B test still recovers the planted effect", async () => {
  await launch("ab.yaml");
  await serve(300);
  docket.child.kill("SIGKILL");
  await docket.exited;
  expect((await serve(400)).replies).toEqual(times(400, () => expect.stringMatching(/order \d+/i)));

  docket = await startDocket({ folder: docket.folder, flags: ["--port", new URL(docket.url).port] });
  expect(await client.flush(60_000)).toBe(true);
  expect(client.counts()).toMatchObject({ waiting: 0, rejected: 0, dropped: 0 });
  await workInMinutes("support-ab", 10);

  const record = await recordOf("support-ab");
  expect(record.units.control + record.units.treatment).toBe(700);
  expect(record.recommendation.action).toBe("ship");
  expect(Math.abs(record.findings[0].effect.estimate - 0.3)).toBeLessThan(0.15);
});
