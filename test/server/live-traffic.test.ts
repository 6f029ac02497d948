import { gzipSync } from "node:zlib";
import { expect, onTestFinished, test } from "vitest";
import { createAssigner } from "@/sdk/src/assign";
import { liveDefinition, visitsOf } from "../live-events";
import { launch, startDocket } from "../docket";

test("an application is assigned, reports, hears of a kill, and does not hold up a shutdown", async () => {
  const docket = await startDocket({ flags: ["--solo"] });
  onTestFinished(() => docket.stop());
  const owner = await docket.user("owner@example.com", "admin,owner,approver");
  const key = await launch(owner, owner, await docket.file("plan.json", liveDefinition()));
  const { token } = await owner.api("ingest-keys", { name: "support-bot" });
  const call = (path, headers = {}, body?) =>
    fetch(`${docket.url}/api/v1/${path}`, {
      method: body ? "POST" : "GET",
      headers: { authorization: `Bearer ${token}`, ...headers },
      body,
    });
  /** Returns once the server has had time to take the request. */
  async function holdOpen(after) {
    const answer = call("assignment?wait=60", { "if-none-match": after.headers.get("etag") });
    expect((await call("assignment", { "if-none-match": after.headers.get("etag") })).status).toBe(304);
    return { answer };
  }

  const first = await call("assignment");
  const assign = createAssigner((await first.json()).experiments[0]);
  const body = gzipSync(JSON.stringify({ events: visitsOf(key, 200, (unit) => assign(unit).variant.key) }));
  const post = async () => (await call("events", { "content-encoding": "gzip" }, body)).json();
  expect([await post(), await post()]).toEqual([
    { accepted: 600, duplicates: 0, rejected: [] },
    { accepted: 0, duplicates: 600, rejected: [] },
  ]);
  expect((await call("events", { authorization: "" }, "{}")).status).toBe(401);
  expect((await call(`experiments/${key}`)).status).toBe(403);

  const beforeKill = await holdOpen(first);
  await owner.cli("kill", key);
  const killed = await beforeKill.answer;
  expect(await killed.json()).toEqual({ experiments: [], shadows: [] });
  const record = await owner.cli("record", key, "--wait");
  expect(record).toMatchObject({ ending: "stopped_early", killed: true, retrospective: false });
  expect(record.units.control + record.units.treatment).toBe(200);

  const beforeShutdown = await holdOpen(killed);
  docket.child.kill("SIGTERM");
  const last = await beforeShutdown.answer;
  expect([last.status, last.headers.get("connection")]).toEqual([304, "close"]);
});
