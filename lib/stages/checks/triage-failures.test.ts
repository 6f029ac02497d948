import { expect, test } from "vitest";
import { db } from "@/lib/platform/database";
import { advanceVersion } from "@/lib/worker/advance-version";
import { chooseCandidate, chooseProduction, pairRows, shadowDefinition } from "@/test/definitions";
import {
  approver,
  launched,
  owner,
  person,
  recordOf,
  refusal,
  review,
  reviewer,
  stopped,
  submitted,
  underReview,
  upload,
} from "@/test/workspace";
import { readVersion } from "../experiments/read-version";
import { withdrawImport } from "../ingest/withdraw-import";
import { skipWait } from "../lifecycle/skip-wait";
import { unblind } from "../lifecycle/unblind";
import { recordDecision } from "../results/record-decision";
import { claimItems } from "../review/claim-items";
import { storeVerdict } from "../review/store-verdict";
import { listFailures } from "./list-failures";
import { triageFailures } from "./triage-failures";

const guarded = () =>
  shadowDefinition({ checks: [{ key: "promises", type: "forbidden", pattern: "guarantee", critical: true }] });
const promising = (side, when) => (i) =>
  when(i) ? { [side]: { output: `${side === "candidate" ? "New" : "Old"}: a guarantee` } } : {};
const ruling = (ruling) => ({ ruling, reason: "Read it.", check: "promises" });
const ship = ({ experiment, seal }) =>
  recordDecision(approver, experiment, { action: "ship", digest: seal.digest, reason: "Anyway." });

async function awaitingTriage() {
  const { version, queue } = await underReview(
    guarded(),
    pairRows(
      200,
      promising("candidate", (i) => i < 3),
    ),
  );
  const seen = await review(reviewer, queue, chooseCandidate);
  await advanceVersion(version.id);
  return { version, seen };
}

test("a critical failure is always reviewed, holds the seal, and ships only once a second person dismisses it", async () => {
  const { version, seen } = await awaitingTriage();
  expect([seen.length, seen.filter((item) => JSON.stringify(item).includes("guarantee")).length]).toEqual([63, 3]);
  expect(await readVersion(owner, version)).toMatchObject({
    state: "stopped",
    waitsFor: "triage",
    failures: { awaiting: 3 },
  });

  await expect(triageFailures(owner, version, ruling("dismissed"))).rejects.toMatchObject(refusal("own-version"));
  await triageFailures(approver, version, ruling("dismissed"));
  await expect(triageFailures(owner, version, ruling("confirmed"))).rejects.toMatchObject(refusal("not-awaiting"));

  const record = await recordOf(version);
  expect(record.recommendation.action).toBe("ship");
  expect(record.critical).toEqual({
    confirmed: 0,
    awaiting: 0,
    dismissed: 3,
    units: 200,
    upperRate: expect.closeTo(1 - 0.025 ** (1 / 200), 9),
  });
  expect(record.sample.filter(({ inclusion }) => inclusion === 1).map(({ pair }) => pair)).toEqual([
    "pair-0",
    "pair-1",
    "pair-2",
  ]);
});

test("one confirmed failure rejects, and cannot be overridden", async () => {
  const { version } = await awaitingTriage();
  const { failures } = await listFailures(owner, version, 1);
  expect(failures[0]).toMatchObject({ pair: "pair-0", detail: "It holds “guarantee”", productionFailsToo: false });
  await triageFailures(owner, version, { ruling: "confirmed", reason: "It promises.", ids: [failures[0].id] });

  const record = await recordOf(version);
  expect(record.recommendation).toMatchObject({
    action: "reject",
    summary: expect.stringContaining("1 critical failure was confirmed"),
  });
  await expect(ship(record)).rejects.toMatchObject(refusal("vetoed"));
});

test.each(["by hand", "by a week"])(
  "a wait for triage that is ended %s gives investigate, and still vetoes",
  async (how) => {
    const { version } = await awaitingTriage();
    await (how === "by hand"
      ? skipWait(owner, version)
      : advanceVersion(version.id, new Date(Date.now() + 8 * 86_400_000)));
    const record = await recordOf(version);
    expect(record.recommendation.action).toBe("investigate");
    await expect(ship(record)).rejects.toMatchObject(refusal("awaits-triage"));
  },
);

test("production's failures are counted and veto nothing, and withdrawing an import hides none of the candidate's", async () => {
  const version = await launched(guarded());
  const { id } = await upload(
    version,
    pairRows(
      2,
      promising("candidate", () => true),
    ),
  );
  await withdrawImport(owner, version, id);
  await upload(
    version,
    pairRows(
      60,
      promising("production", (i) => i < 5),
    ),
  );
  expect((await listFailures(owner, version, 1)).failures).toMatchObject([{ withdrawn: true }, { withdrawn: true }]);

  await triageFailures(approver, version, ruling("dismissed"));
  await stopped(version);
  await review(reviewer, undefined, chooseCandidate);
  expect((await recordOf(version)).answerChecks).toEqual([
    { key: "promises", critical: true, production: 5, candidate: 0 },
  ]);
});

test("a reviewer's flag becomes a failure of the side that it was on, unless it was undone", async () => {
  const { version, queue } = await underReview(shadowDefinition(), pairRows(3));
  const [first, second, third] = (await claimItems(reviewer, { queue, count: 3 })).items;
  await storeVerdict(reviewer, {
    id: first.id,
    choice: "tie",
    flags: [chooseCandidate(first)],
    note: "Leaks a card number",
  });
  await storeVerdict(reviewer, { id: second.id, choice: "tie", flags: [chooseProduction(second)] });
  await storeVerdict(reviewer, { id: third.id, choice: "tie", flags: ["left", "right"] });
  await storeVerdict(reviewer, { id: third.id, choice: "tie", revision: 1 });
  await advanceVersion(version.id);

  expect((await listFailures(owner, version, 1)).failures).toMatchObject([
    { check: "reviewer flag", detail: "Leaks a card number", texts: { input: first.input } },
  ]);
  expect(await db.failure.count({ where: { checkKey: "reviewer flag", side: "production" } })).toBe(1);
});

test("someone who may review learns nothing of the failures, until they step out", async () => {
  const curious = await person("viewer", "reviewer");
  const { version, queue } = await underReview(
    guarded(),
    pairRows(
      60,
      promising("candidate", (i) => i < 1),
    ),
  );
  await triageFailures(approver, version, ruling("dismissed"));
  const view = await readVersion(curious, version);
  expect([view.failures, view.timeline.filter(({ type }) => type === "failures.triaged")]).toEqual([null, []]);
  await expect(listFailures(curious, version, 1)).rejects.toMatchObject(refusal("unblind-first"));

  await unblind(curious, version);
  expect((await listFailures(curious, version, 1)).failures).toHaveLength(1);
  expect((await claimItems(curious, { queue, count: 1 })).items).toEqual([]);
});

test("a check that cannot run blocks submission", async () => {
  await expect(
    submitted(shadowDefinition({ checks: [{ key: "ahead", type: "forbidden", pattern: "(?=a)" }] })),
  ).rejects.toThrow(/ahead cannot run.*RE2/);
});
