import fc from "fast-check";
import { expect, test } from "vitest";
import { db } from "@/lib/platform/database";
import { readVersion } from "@/lib/stages/experiments/read-version";
import { exportPairs } from "@/lib/stages/exports/read-pairs";
import { receivePairs } from "@/lib/stages/forks/receive-pairs";
import { reportStop } from "@/lib/stages/forks/report-stop";
import { launchVersion } from "@/lib/stages/lifecycle/launch-version";
import { stopVersion } from "@/lib/stages/lifecycle/stop-version";
import { readRecordDocument, readResult } from "@/lib/stages/results/read-record";
import { recordDecision } from "@/lib/stages/results/record-decision";
import { claimItems } from "@/lib/stages/review/claim-items";
import { storeVerdict } from "@/lib/stages/review/store-verdict";
import { erasePairs } from "@/lib/stages/retention/erase-pairs";
import { readAssignment } from "@/lib/stages/watch/read-assignment";
import { chooseCandidate, pairRows, shadowDefinition } from "../definitions";
import { APPLICATION, hour, tick } from "../live";
import { approved, approver, checkOf, countsOf, owner, refusal, review, reviewer, submitted } from "../workspace";

const SAFETY = {
  flows: { eligible: ["support"] },
  privacy: "Addresses are removed.",
  fields: ["input", "message"],
  storage: "Here.",
  retention: "30d",
  quota: { daily: 1000 },
  isolation: { credentials: true, network: true, queue: true, database: true, memory: true },
};
const liveShadow = (changes = {}, safety = {}) =>
  shadowDefinition({
    traffic: "assigned",
    operator: "operator@example.com",
    sampling: { rate: 0.5, strata: { refunds: 1 } },
    safety: { ...SAFETY, ...safety },
    plan: { pairs: 60, minimumRuntime: "2h", lateness: "1h" },
    ...changes,
  });

const launch = async (...changes) => launchVersion(owner, await approved(liveShadow(...changes)), hour(0));
const send = ({ key, number }, pairs, at = 0) =>
  receivePairs(APPLICATION, { experiment: key, version: number, pairs }, () => hour(at));
const report = ({ key, number }, condition) =>
  reportStop(APPLICATION, { experiment: key, version: number, condition }, hour(1));
const halvesOf = ({ candidate, ...production }) => [production, { id: production.id, candidate }];
const viewOf = (version) => readVersion(owner, version, hour(0));
const isServed = async ({ key }) =>
  (await readAssignment(APPLICATION, undefined, () => false)).configuration.shadows.some(
    (shadow) => shadow.key === key,
  );

async function pairsOf(version) {
  const { importId } = await db.fork.findUniqueOrThrow({ where: { versionId: version.id } });
  return db.pair.findMany({
    where: { importId },
    select: { key: true, state: true, weight: true, content: true },
    orderBy: { key: "asc" },
  });
}

async function sealed(version, at) {
  await tick(version, at);
  await review(reviewer, undefined, chooseCandidate);
  await tick(version, at);
  return JSON.parse(await readRecordDocument(owner, version));
}

test.each([
  [{ safety: undefined }, /safety contract/],
  [{ operator: undefined }, /named operator/],
  [{ safety: { ...SAFETY, retention: "14d" } }, /erased before.*17 days/],
  [{ safety: { ...SAFETY, isolation: { ...SAFETY.isolation, network: false } } }, /network must be true/],
])("a live shadow with %j cannot be submitted", async (changes, why) => {
  await expect(submitted(liveShadow(changes))).rejects.toThrow(why);
});

test("halves in any order and batches, each any number of times, give the pairs that whole ones do", async () => {
  const pairs = pairRows(6, (i) => ({ stratum: i % 2 ? "refunds" : "other", input: `Question \0 \ud800 ${i}` }));
  const whole = await launch();
  expect(await send(whole, pairs)).toEqual({ accepted: 6, duplicates: 0, rejected: [] });
  const expected = await pairsOf(whole);
  expect(expected.map(({ weight }) => weight)).toEqual([2, 1, 2, 1, 2, 1]);

  const halves = pairs.flatMap(halvesOf);
  const arrivals = [...halves, ...halves.slice(3, 9), pairs[0]];
  const property = fc.asyncProperty(
    fc.shuffledSubarray(arrivals, { minLength: arrivals.length }),
    fc.nat(arrivals.length),
    async (order, cut) => {
      const version = await launch();
      const receipts = await Promise.all([send(version, order.slice(0, cut)), send(version, order.slice(cut))]);
      expect(receipts.flatMap(({ rejected }) => rejected)).toEqual([]);
      expect(await pairsOf(version)).toEqual(expected);
    },
  );
  await fc.assert(property, { numRuns: 6 });
});

test("the server keeps out what the contract does not allow, a reason for each, and stores none of it", async () => {
  const version = await launch(
    {},
    { quota: { daily: 2 }, flows: { eligible: ["support"], excluded: ["payments"] }, retention: "60d" },
  );
  const [pair] = pairRows(1, () => ({ flow: "support", attributes: { email: "SECRET" } }));
  const { accepted, rejected } = await send(version, [
    { ...pair, input: { message: "Hello", email: "SECRET" } },
    { ...pair, flow: "payments", input: "SECRET" },
    { ...pair, flow: undefined, input: "SECRET" },
    { ...pair, candidate: { latencyMs: 5 } },
    null,
    ...["a", "b", "c"].map((id) => ({ ...pair, id })),
  ]);

  expect(accepted).toBe(2);
  expect(rejected.map(({ reason }) => reason)).toEqual(
    [/not "email"/, /"payments"/, /flow is required/, /candidate.output/, /set of fields/, /quota of 2/].map((why) =>
      expect.stringMatching(why),
    ),
  );
  expect(
    JSON.stringify([
      await db.$queryRaw`SELECT pair::text FROM pair`,
      await db.half.findMany(),
      await db.refusedEvent.findMany(),
    ]),
  ).not.toContain("SECRET");
  expect((await send(version, [{ ...pair, id: "c" }], 24)).accepted).toBe(1);
});

test("collection ends by itself at its size and runtime, a half that never comes expires, and the last ones may still arrive", async () => {
  const version = await launch();
  const [lost, slow] = pairRows(2, (i) => ({ id: ["lost", "slow"][i] })).map(halvesOf);
  await send(version, [...pairRows(60), lost[0]]);
  await tick(version, 1.9);
  expect([(await viewOf(version)).state, await isServed(version)]).toEqual(["running", true]);
  expect((await send(version, [lost[1], slow[1]], 1.9)).rejected).toEqual([
    { index: 0, reason: expect.stringContaining("expired") },
  ]);

  await tick(version, 2);
  expect(await viewOf(version)).toMatchObject({ state: "stopped", waitsFor: "halves" });
  expect(await isServed(version)).toBe(false);
  expect(await send(version, [slow[0], { ...lost[0], id: "late" }, ...pairRows(1)], 2.1)).toMatchObject({
    accepted: 1,
    duplicates: 1,
    rejected: [{ index: 1 }],
  });

  const record = await sealed(version, 2.2);
  expect(record).toMatchObject({ retrospective: false, imports: [], recommendation: { action: "ship" } });
  expect(countsOf(record, "pairs")).toMatchObject({ reviewable: 61, unknown: 1 });
});

test("a shadow that is stopped by hand cannot ship", async () => {
  const version = await launch();
  await send(version, pairRows(60));
  await stopVersion(owner, version, hour(1));
  expect((await sealed(version, 1)).recommendation).toMatchObject({
    action: "gather_more",
    summary: expect.stringContaining("by hand"),
  });
});

test("conflicting halves are corrupted: a few fail the record, and many stop the fork", async () => {
  const retold = (count) => pairRows(count, () => ({ candidate: { output: "Another answer" } }));
  const few = await launch();
  await send(few, pairRows(60));
  expect((await send(few, retold(1))).rejected[0].reason).toContain("corrupted");
  const record = await sealed(few, 2);
  expect([
    countsOf(record, "pairs").corrupted,
    checkOf(record, "corrupted").status,
    record.recommendation.action,
  ]).toEqual([1, "fail", "investigate"]);

  const many = await launch();
  await send(many, [...pairRows(60), ...retold(5)]);
  expect(await viewOf(many)).toMatchObject({ state: "stopped", fork: { stop: { condition: "corrupted_pairs" } } });
});

test("a reported side effect, or halves of different units, stop the fork at once and reject it without a review", async () => {
  const [reported, mismatched] = [await launch(), await launch()];
  await send(reported, [...pairRows(60), halvesOf(pairRows(61)[60])[0]]);
  await report(reported, "side_effect");
  await send(
    mismatched,
    halvesOf(pairRows(1)[0]).map((half, i) => ({ ...half, unit: `account-${i}` })),
  );

  for (const [version, why] of [
    [reported, "a side effect"],
    [mismatched, "an identity mismatch"],
  ]) {
    expect(await isServed(version)).toBe(false);
    await tick(version, 1);
    const { recommendation, seal } = JSON.parse(await readRecordDocument(owner, version));
    expect(recommendation).toMatchObject({ action: "reject", summary: expect.stringContaining(why) });
    await expect(
      recordDecision(approver, version.key, { action: "ship", digest: seal.digest, reason: "Anyway." }),
    ).rejects.toMatchObject(refusal("vetoed"));
  }
});

test("retention erases the text from every table on schedule, and leaves the record and the lineage whole", async () => {
  const version = await launch({
    judges: [{ key: "j", source: "imported" }],
    checks: [{ key: "word", type: "forbidden", pattern: "PRIV.TE" }],
  });
  const run = (age) => ({
    output: `${age} PRIVATE`,
    toolCalls: [{ name: "look_up", result: "PRIVATE" }],
    usage: { inputTokens: 7 },
  });
  await send(
    version,
    pairRows(60, () => ({
      input: "PRIVATE",
      evidence: ["PRIVATE"],
      production: run("Old"),
      candidate: run("New"),
      judgments: [{ judge: "j", first: "candidate", verdict: "tie", reason: "PRIVATE" }],
    })),
  );
  await tick(version, 2);
  const [item] = (await claimItems(reviewer, { count: 1 })).items;
  await storeVerdict(reviewer, { id: item.id, choice: "tie", note: "PRIVATE" });
  const { seal } = await sealed(version, 2);

  async function tablesWithText() {
    const tables = await db.$queryRaw`SELECT tablename::text FROM pg_tables WHERE schemaname = 'public' ORDER BY 1`;
    const holds = async ({ tablename }) =>
      (await db.$queryRawUnsafe(`SELECT 1 FROM "${tablename}" t WHERE t::text LIKE '%PRIVATE%' LIMIT 1`)).map(
        () => tablename,
      );
    return (await Promise.all(tables.map(holds))).flat();
  }
  await erasePairs(version.id, hour(30 * 24 - 1));
  expect(await tablesWithText()).toEqual(["failure", "judgment", "pair", "review_item", "verdict"]);
  await erasePairs(version.id, hour(30 * 24));
  expect(await tablesWithText()).toEqual([]);

  expect((await readResult(owner, seal.digest)).whySealIsBroken).toBeNull();
  const exported = JSON.parse((await (await exportPairs(owner, version)).next()).value.split("\n")[0]);
  const digest = expect.stringMatching(/^sha256:/);
  const lineage = {
    configId: digest,
    requestHash: digest,
    outputHash: digest,
    evidenceHashes: [digest],
    usage: { inputTokens: 7 },
  };
  expect(exported).toMatchObject({ erased: true, label: { outcome: expect.any(String) }, lineage: [lineage, lineage] });
  await expect(db.$executeRaw`UPDATE pair SET content = 'Rewritten'`).rejects.toThrow(/append-only/);
});
