import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, test, vi } from "vitest";
import { chooseCandidate, jsonl, pairRows, shadowDefinition } from "../definitions";
import { answerQueue, clientOf, launch, startDocket } from "../docket";

let docket;
afterAll(() => docket?.stop());

/** kill -9 for the launcher, and for its PostgreSQL with every child, and then a new start on the same folder. */
async function crashAndRestart() {
  const postmaster = readFileSync(join(docket.folder, "postgres", "postmaster.pid"), "utf8").split("\n")[0];
  const children = execFileSync("pgrep", ["-P", postmaster], { encoding: "utf8" }).trim().split("\n");
  for (const pid of [postmaster, ...children, docket.child.pid]) {
    try {
      process.kill(Number(pid), "SIGKILL");
    } catch (error) {
      if (error.code !== "ESRCH") throw error;
    }
  }
  await docket.exited;
  await vi.waitFor(() => expect(() => process.kill(Number(postmaster), 0)).toThrow(), { timeout: 30_000 });
  docket = await startDocket({ folder: docket.folder });
}

test("an acknowledged import, stop and verdict each survive kill -9 of every process, and work resumes", async () => {
  docket = await startDocket();
  const people = {};
  for (const role of ["owner", "approver", "reviewer"]) people[role] = await docket.user(`${role}@example.com`, role);
  const as = (role) => clientOf(docket.url, people[role].token);
  const key = await launch(as("owner"), as("approver"), await docket.file("plan.json", shadowDefinition()));

  await as("owner").api(`experiments/${key}/imports`, jsonl(pairRows(300)));
  await crashAndRestart();
  await as("owner").api(`experiments/${key}/stop`, {});
  await crashAndRestart();

  await vi.waitFor(async () => expect((await as("reviewer").api("review/claim", {})).status).toBe("open"), {
    timeout: 30_000,
  });
  const before = await answerQueue(as("reviewer"), chooseCandidate, 25);
  await crashAndRestart();
  const after = await answerQueue(as("reviewer"), chooseCandidate);
  const record = await as("owner").cli("record", key, "--wait");

  expect([before.length, after.length]).toEqual([25, 35]);
  expect(record).toMatchObject({ pairs: 300, preference: { labels: 60 } });
  expect(record.sample.flatMap(({ verdicts }) => verdicts)).toEqual(Array(60).fill("candidate"));
});
