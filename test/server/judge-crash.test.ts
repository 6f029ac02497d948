import { afterAll, expect, test, vi } from "vitest";
import { jsonl, pairRows, shadowDefinition } from "../definitions";
import { clientOf, launch, startDocket } from "../docket";
import { prefersNew, startModelServer } from "../model-server";

const env = { DOCKET_PRIVATE_NETWORKS: "127.0.0.1/32" };
const model = await startModelServer();
let docket = await startDocket({ env });
afterAll(() => Promise.all([docket.stop(), model.stop()]));

test("after kill -9 in mid-judging, the run resumes and pays for no call twice; the command line triages and exports", async () => {
  const [owner, approver] = [
    await docket.user("owner@example.com", "owner,admin"),
    await docket.user("approver@example.com", "approver"),
  ];
  await owner.api("connections", model.connection("local"));
  const definition = shadowDefinition({
    judges: [{ key: "judge", connection: "local", model: "arbiter", maxSpendUsd: 1 }],
    checks: [{ key: "third", type: "forbidden", pattern: "New answer 3$", critical: true }],
    review: { source: "imported" },
  });
  const key = await launch(owner, approver, await docket.file("plan.json", definition));
  const pairs = pairRows(20);
  await owner.api(`experiments/${key}/imports`, jsonl(pairs));
  await owner.api(
    `experiments/${key}/imports?as=labels`,
    jsonl(pairs.map(({ id }) => ({ id, reviewer: "script", verdict: "tie" }))),
  );

  // Ten calls are answered, and then all eight lanes hang.
  model.script = (question) => (model.requests.length > 10 ? new Promise(() => {}) : prefersNew(question));
  await owner.api(`experiments/${key}/stop`, {});
  await vi.waitFor(() => expect(model.requests).toHaveLength(18), { timeout: 60_000 });
  docket.child.kill("SIGKILL");
  await docket.exited;
  model.script = prefersNew;
  docket = await startDocket({ folder: docket.folder, env });

  const { cli, run } = clientOf(docket.url, owner.token);
  const { failures } = await cli("failures", key);
  await cli("triage", key, "confirmed", String(failures[0].id), "--reason", "It is the third.");
  const record = await cli("record", key, "--wait");
  const calls = record.tallies.find((tally) => tally.key === "calls:judge");

  expect([model.requests.length, calls.total]).toEqual([42, 42]);
  expect(calls.states.filter(({ count }) => count > 0)).toMatchObject([
    { key: "answered", count: 34 },
    { key: "interrupted", count: 8 },
  ]);
  expect(record.recommendation.action).toBe("reject");
  expect(
    (await run("pairs", key)).stdout
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line).id),
  ).toEqual(pairs.map(({ id }) => id));
});
