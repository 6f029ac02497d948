import { expect, test } from "vitest";
import { chooseCandidate, chooseProduction, pairRows, shadowDefinition } from "@/test/definitions";
import { analyse, checkOf, countsOf, labelledShadow, recordOf, review, reviewer, underReview } from "@/test/workspace";

test("a sample of labels corrects a biased judge, and is worth more with it than alone", async () => {
  // People prefer the candidate on 40% of pairs. The judge agrees, and also favours it on a further 10%.
  const truth = (i) => i % 10 < 4;
  const judgments = (i) => [{ judge: "j", first: "production", verdict: i % 10 < 5 ? "candidate" : "production" }];
  const definition = shadowDefinition({
    judges: [{ key: "j", source: "imported" }],
    review: { labels: 300, secondReviewShare: 0 },
  });
  const { version, queue } = await underReview(
    definition,
    pairRows(3000, (i) => ({ judgments: judgments(i) })),
  );
  await review(reviewer, queue, (item) =>
    (truth(Number(item.input.split(" ")[1])) ? chooseCandidate : chooseProduction)(item),
  );
  const { preference, humanOnlyPreference, judges, sample } = await recordOf(version);
  const width = ({ lower, upper }) => upper - lower;

  // The sample is drawn by a CSPRNG, so the bounds are five standard errors wide.
  expect(judges[0]).toMatchObject({ judgeOnlyPreference: 0.5, current: true });
  expect(Math.abs(preference.estimate - 0.4)).toBeLessThan(0.085);
  expect(width(preference)).toBeLessThan(0.85 * width(humanOnlyPreference));
  expect(Math.abs(sample[0].inclusion - 0.1)).toBeLessThan(0.03);
});

test("pairs are weighted by the traffic that they stand for", async () => {
  const pairs = pairRows(200, (i) => ({ inclusionProbability: i < 100 ? 0.25 : 1 }));
  const record = await labelledShadow({}, pairs, (i) => (i < 100 ? "candidate" : "production"));
  expect(record.preference.estimate).toBeCloseTo(0.8, 9);
});

test("a segment that clearly loses blocks shipping", async () => {
  const pairs = pairRows(400, (i) => ({ attributes: { language: i < 60 ? "ja" : "en" } }));
  const record = await labelledShadow({ segments: [{ attribute: "language", values: ["en", "ja"] }] }, pairs, (i) =>
    i < 55 ? "production" : "candidate",
  );
  expect(record.preference.lower).toBeGreaterThan(0.5);
  expect(record.recommendation).toMatchObject({
    action: "gather_more",
    summary: expect.stringContaining("language = ja"),
  });
});

test("cost, latency and errors are measured against their own boundaries", async () => {
  const pairs = pairRows(1000, (i) => ({
    production: { output: "Old", latencyMs: 1000 + i, costUsd: 0.002 },
    candidate: { output: "New", latencyMs: (1000 + i) / 2, costUsd: 0.003, status: i % 100 ? "ok" : "error" },
  }));
  const { operations, recommendation } = await labelledShadow(
    { policy: { maxErrorRate: 0.05, maxP95LatencyIncrease: 0.1, maxCostRatio: 1.2 } },
    pairs,
  );

  expect(operations.errorRate.estimate).toBeCloseTo(0.01, 9);
  expect(operations.p95LatencyIncrease.estimate).toBeCloseTo(-0.5, 9);
  expect(operations.costRatio.estimate).toBeCloseTo(1.5, 9);
  expect(recommendation.criteria.map(({ status }) => status)).toEqual(["pass", "pass", "pass", "fail", "not_checked"]);
  expect(recommendation.action).toBe("reject");
});

test("timeouts without a latency do not flatter the candidate's p95", async () => {
  const pairs = pairRows(1000, (i) => ({
    production: { output: "Old", latencyMs: 1000 + i },
    candidate: i % 10 ? { output: "New", latencyMs: i } : { status: "timeout" },
  }));
  expect((await labelledShadow({ policy: { maxP95LatencyIncrease: 0.1 } }, pairs)).recommendation.action).toBe(
    "gather_more",
  );
});

test("a routable slice that loses, and one with too few labels, are left out of a rollout that ships", async () => {
  const language = (i) => (i < 80 ? "ja" : i < 90 ? "de" : "en");
  const { recommendation } = await labelledShadow(
    { segments: [{ attribute: "language", values: ["en", "ja", "de"], routable: true }] },
    pairRows(400, (i) => ({ language: language(i) })),
    (i) => (language(i) === "ja" && i % 10 ? "production" : "candidate"),
  );
  expect(recommendation).toMatchObject({
    action: "ship",
    summary: expect.stringContaining("except for language = ja and language = de"),
  });
  expect(recommendation.excluded.map(({ why }) => why)).toEqual([
    expect.stringContaining("against a floor"),
    expect.stringContaining("no estimate"),
  ]);
});

test("slices by length, latency, retrieval and tool class need no column, and separate retrievals make it a full-system comparison", async () => {
  const values = {
    length: ["short", "long"],
    latency: ["fast", "slow"],
    retrieval: ["none", "own"],
    tools: ["none", "write"],
  };
  const segments = Object.entries(values).map(([name, values]) => ({ attribute: `pair.${name}`, values }));
  const record = await labelledShadow(
    { segments, toolClasses: { write: ["refund"] } },
    pairRows(10, (i) => ({
      input: "?".repeat(i < 1 ? 4000 : 10),
      production: {
        output: "Old",
        latencyMs: i < 2 ? 5000 : 999,
        toolCalls: i < 4 ? [{ name: "refund" }] : [],
        evidence: i < 3 ? ["A passage"] : [],
      },
      candidate: { output: "New", evidence: ["Another"] },
    })),
  );
  expect(record.segments.map(({ pairs }) => pairs)).toEqual([9, 1, 8, 2, 7, 3, 6, 4]);
  expect(record.fullSystem).toBe(true);
  await expect(labelledShadow({ segments: [{ attribute: "pair.length", values: ["huge"] }] }, [])).rejects.toThrow(
    "short, medium, or long",
  );
});

test("feedback counts within its window, with its missing share, and changes no preference", async () => {
  const hour = (hours) => new Date(Date.UTC(2026, 0, 1, hours)).toISOString();
  const pairs = pairRows(100, () => ({ time: hour(0) }));
  const labels = [pairs.map(({ id }) => ({ id, reviewer: "r", verdict: "tie" })), { as: "labels" }];
  const feedback = pairs.slice(0, 60).flatMap(({ id }, i) =>
    i < 40
      ? [
          { id, value: 9, time: hour(1) },
          { id, value: i % 2, time: hour(24) },
        ]
      : { id, value: 9, time: hour(25) },
  );
  const definition = () => shadowDefinition({ review: { source: "imported" }, feedback: { window: "1d" } });
  const record = await analyse(definition(), pairs, labels, [feedback, { as: "feedback" }]);

  const stray = [[{ id: "pair-x", value: 1, time: hour(1) }], { as: "feedback" }];
  await expect(analyse(definition(), pairs, stray)).rejects.toThrow('no pair has the id "pair-x"');
  expect(countsOf(record, "feedback")).toEqual({ given: 40, outside: 20, untimed: 0, missing: 40 });
  expect(record.feedback).toMatchObject({ mean: { estimate: 0.5 }, missingShare: 0.6 });
  expect(record.preference).toEqual((await analyse(definition(), pairs, labels)).preference);
  expect(checkOf(record, "coverage")).toMatchObject({
    status: "warn",
    message: expect.stringContaining("1 day, and in 1 of the 24 hours"),
  });
});

test("two verdicts from one judge for one pair and order are one opinion, and an invalid one is no disagreement", async () => {
  const judgments = (i) =>
    (i < 10 ? ["invalid"] : ["candidate", "candidate", "tie"]).map((verdict) => ({
      judge: "j",
      first: "candidate",
      verdict,
    }));
  const record = await labelledShadow(
    { judges: [{ key: "j", source: "imported" }] },
    pairRows(60, (i) => ({ judgments: judgments(i) })),
  );

  expect(countsOf(record, "judge:j")).toMatchObject({ candidate: 50, invalid: 10, tie: 0 });
  expect(record.judges[0]).toMatchObject({
    labels: 60,
    confusion: { candidate: { candidate: 50 }, none: { candidate: 10 }, production: { candidate: 0 } },
  });
});

test("the change in error rate counts only the pairs in which one side alone failed", async () => {
  const failing = (i) => ({
    ...(i < 30 && { candidate: { status: "error" } }),
    ...(i >= 20 && i < 35 && { production: { status: "timeout" } }),
  });
  const record = await labelledShadow({}, pairRows(200, failing));

  expect(record.levels.errorRateChange).toEqual({
    production: expect.closeTo(0.075, 9),
    candidate: expect.closeTo(0.15, 9),
  });
  expect(record.operations.errorRateChange.lower).toSatisfy((lower) => lower > 0 && lower < 0.075);
  expect([countsOf(record, "candidate_runs").error, countsOf(record, "production_runs").timeout]).toEqual([30, 15]);
});

test("a candidate that nearly always fails is rejected without waiting for labels that cannot matter", async () => {
  const failing = pairRows(300, (i) => (i >= 10 ? { candidate: { status: "error" } } : {}));
  const record = await labelledShadow({}, failing);
  expect(record).toMatchObject({
    preference: { estimate: expect.closeTo(10 / 300, 9) },
    recommendation: { action: "reject" },
  });
});

test("abstentions are no evidence of a tie, and neither are a few ties", async () => {
  const policy = { preferenceLowerBound: 0.48 };
  const abstained = await labelledShadow({ policy }, pairRows(200), (i) => (i < 100 ? "abstain" : "tie"));
  expect(abstained).toMatchObject({
    preference: { range: [expect.closeTo(0.25), expect.closeTo(0.75)] },
    recommendation: { action: "gather_more" },
  });
  expect(checkOf(abstained, "abstentions").status).toBe("warn");
  expect((await labelledShadow({ policy }, pairRows(60), () => "tie")).recommendation.action).toBe("gather_more");
});

test("runs that never happened neither pass nor fail the error rate", async () => {
  const record = await labelledShadow(
    { policy: { maxErrorRate: 0.02 } },
    pairRows(300, (i) => (i < 15 ? { candidate: { status: "expired" } } : {})),
  );
  expect(record.recommendation.criteria.find(({ key }) => key === "errorRate").status).toBe("inconclusive");
});
