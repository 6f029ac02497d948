import { expect, test } from "vitest";
import { killVersion, stopVersion } from "@/lib/stages/lifecycle/stop-version";
import { closeReview } from "@/lib/stages/review/close-review";
import { abDefinition, chooseCandidate, pairRows, shadowDefinition, unitRows } from "../definitions";
import {
  analyse,
  checkOf,
  countsOf,
  labelledShadow,
  launched,
  owner,
  recordOf,
  refusal,
  review,
  reviewer,
  stopped,
  underReview,
  upload,
} from "../workspace";

const criterion = (record, key) => record.recommendation.criteria.find((each) => each.key === key).status;
const judgedForCandidate = () => ({
  judgments: ["production", "candidate"].map((first) => ({ judge: "fan", first, verdict: "candidate" })),
});
const judges = [{ key: "fan", source: "imported" }];

test("with evidence, both kinds do ship", async () => {
  expect((await analyse(abDefinition(), unitRows(400))).recommendation).toMatchObject({
    action: "ship",
    variant: "treatment",
  });
  expect((await labelledShadow({}, pairRows(100))).recommendation.action).toBe("ship");
});

test.each([abDefinition, shadowDefinition])("no data at all does not ship: $name", async (define) => {
  expect((await recordOf(await stopped(await launched(define())))).recommendation.action).toBe("gather_more");
});

test("a large effect with a wide interval does not ship", async () => {
  const record = await analyse(abDefinition(), unitRows(4, { control: 0.01, treatment: 0.03 }));
  expect(record.findings[0].effect.estimate).toBe(0.5);
  expect(record.recommendation.action).toBe("gather_more");
});

test("a guardrail whose event was never logged does not pass, however clear the win", async () => {
  const pii = { key: "pii", role: "guardrail", type: "proportion", event: "pii", better: "lower", margin: 0.05 };
  const analyseWith = (value) =>
    analyse(
      abDefinition({ metrics: [...abDefinition().metrics, pii] }),
      unitRows(400, undefined, () => ({ pii: value })),
    );
  const blank = await analyseWith(null);

  expect([criterion(blank, "primary:resolved"), criterion(blank, "guardrail:pii")]).toEqual(["pass", "inconclusive"]);
  expect(blank.recommendation.action).toBe("gather_more");
  expect((await analyseWith(false)).recommendation.action).toBe("ship");
});

test("a judge that loves the candidate ships nothing without labels", async () => {
  const { version, queue } = await underReview(shadowDefinition({ judges }), pairRows(2000, judgedForCandidate));
  await review(reviewer, queue, chooseCandidate, 49);
  await closeReview(owner, version);

  expect(await recordOf(version)).toMatchObject({
    judges: [{ judgeOnlyPreference: 1, current: false }],
    preference: { status: "insufficient_data", labels: 49 },
    recommendation: { action: "gather_more" },
  });
});

test("labels overrule that judge", async () => {
  const record = await labelledShadow({ judges }, pairRows(200, judgedForCandidate), (i) =>
    i % 4 ? "production" : "candidate",
  );
  expect(record.preference.estimate).toBeCloseTo(0.25);
  expect(record.recommendation.action).toBe("reject");
});

test("a policy that requires a current judge does not pass without one", async () => {
  const record = await labelledShadow(
    { judges, policy: { requireCurrentJudge: true } },
    pairRows(100, judgedForCandidate),
  );
  expect([criterion(record, "preference"), criterion(record, "calibration")]).toEqual(["pass", "inconclusive"]);
  expect(record.recommendation.action).toBe("gather_more");
});

test.each([
  ["costRatio", { maxCostRatio: 1.2 }],
  ["p95LatencyIncrease", { maxP95LatencyIncrease: 0.1 }],
  ["errorRate", { maxErrorRate: 0.01 }],
])("a declared %s boundary does not pass on missing or too little data", async (key, policy) => {
  const record = await labelledShadow({ policy }, pairRows(100));
  expect([criterion(record, key), record.recommendation.action]).toEqual(["inconclusive", "gather_more"]);
});

test("runs that never reported count against the candidate", async () => {
  const record = await labelledShadow(
    {},
    pairRows(200, (i) => (i < 100 ? { candidate: { status: "expired" } } : {})),
  );
  expect(record.preference.range.map((limit) => Number(limit.toFixed(6)))).toEqual([0.5, 1]);
  expect(record.recommendation.action).toBe("gather_more");
});

test("labels imported for chosen pairs only give no result", async () => {
  const version = await launched(shadowDefinition({ review: { source: "imported" } }));
  await upload(version, pairRows(200));
  await upload(
    version,
    pairRows(100).map(({ id }) => ({ id, reviewer: "r", verdict: "candidate" })),
    { as: "labels" },
  );

  await expect(stopVersion(owner, version)).rejects.toMatchObject(refusal("labels-missing"));
  const record = await recordOf(await killVersion(owner, version));
  expect([checkOf(record, "labels").status, record.preference.status]).toEqual(["fail", "withheld"]);
  expect(record.recommendation.action).toBe("investigate");
});

test("a guardrail logged for every control and for few of the treated does not pass", async () => {
  const escalated = { key: "e", role: "guardrail", type: "proportion", event: "e", better: "lower", margin: 0.05 };
  const rows = unitRows(400, undefined, (i, variant) => ({ e: variant === "control" || i < 40 ? i % 10 === 0 : null }));
  const record = await analyse(abDefinition({ metrics: [...abDefinition().metrics, escalated] }), rows);

  expect(checkOf(record, "outcomes").message).toContain("treatment lacks it for 360 units");
  expect(record.recommendation.action).toBe("gather_more");
});

test("a cost boundary does not pass on the few pairs that give a cost", async () => {
  const priced = (i) => ({
    production: { output: "Old", costUsd: 1 },
    candidate: { output: "New", costUsd: i < 40 ? 1 : null },
  });
  const record = await labelledShadow({ policy: { maxCostRatio: 1.2 } }, pairRows(200, priced));

  expect(countsOf(record, "cost_usd")).toEqual({ given: 40, missing: 160 });
  expect(record.recommendation.action).toBe("gather_more");
});
