import { expect, test } from "vitest";
import { chooseCandidate, chooseProduction, pairRows, shadowDefinition } from "@/test/definitions";
import { labelledShadow, recordOf, review, reviewer, underReview } from "@/test/workspace";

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
