import logGamma from "@stdlib/math-base-special-gammaln";
import { expect, test } from "vitest";
import { against } from "@/lib/rules/boundaries";
import { alphaPerTreatment } from "@/lib/rules/planning";
import { capped, compareWithCuped, ratioSums } from "@/test/in-memory-sums";
import { casesOf, expectClose, limits, Z } from "@/test/reference-cases";
import { logAbortThreshold, logEvidenceOfHarm } from "./abort";
import { agreement, cohensKappa, lengthBias, ordinalAlpha, positionEffect, wilson } from "./agreement";
import { exactLimits, probit, studentCritical, upperTail } from "./distributions";
import { compareFewUnits } from "./few-units";
import { gateScore, gateThreshold } from "./gates";
import { estimatePreference } from "./preference";
import { inclusionProbability, inPriorityOrder } from "./priority-sample";
import { compareProportions, score } from "./proportions";
import { compareRatios } from "./ratios";
import { isMismatch, logEvidenceOfMismatch } from "./sample-ratio";
import { powerAt, sampleFor, signalOfMeans, signalOfProportions } from "./sample-size";
import { alphaSpent, sequenceBoundary, spendingBoundaries } from "./sequential";

const arms = ({ x1, n1, x0, n0 }) => [
  { events: x1, units: n1 },
  { events: x0, units: n0 },
];

const DISTRIBUTIONS = {
  normalQuantile: ({ p }) => probit(p),
  logNormalCdf: ({ x }) => Math.log(upperTail(-x)),
  tQuantile: ({ p, df }) => studentCritical(probit(p), df),
  logGamma: ({ x }) => logGamma(x),
};

test.each(Object.keys(DISTRIBUTIONS).flatMap(casesOf))("$method: $name", ({ method, input, expected, tolerance }) => {
  expectClose(DISTRIBUTIONS[method](input), Object.values(expected), tolerance);
});

test.each(casesOf("scoreStatistic"))("score statistic: $name", ({ input, expected, tolerance }) => {
  const [statistic] = score(...arms(input), { ratio: input.ratio ?? 1, difference: input.difference ?? 0 });
  expectClose(statistic, expected.z, tolerance);
});

test.each(casesOf("binary"))("proportions: $name", ({ input, expected, tolerance }) => {
  const result = compareProportions(...arms(input), input.z ?? Z);
  expect(result.status).toBe(expected.status ?? "estimated");
  if (expected.status) return;
  expectClose(
    [result.effect.estimate, ...limits(result.effect)],
    [expected.difference, ...expected.interval],
    tolerance,
  );
  if (expected.lift === null) expect(result.lift).toBeNull();
  else expectClose([result.lift.lower + 1, result.lift.upper + 1], expected.ratioInterval, tolerance);
});

test.each([...casesOf("mean"), ...casesOf("ratio")])("$method: $name", ({ input, expected, tolerance }) => {
  const sumsOf = (arm) => (Array.isArray(arm) ? ratioSums(arm) : ratioSums(arm.y, arm.d));
  const result = compareRatios(sumsOf(input.treatment), sumsOf(input.control), Z);
  expect(result.status).toBe(expected.status ?? "estimated");
  if (expected.status) return;
  expectClose(
    [result.effect.estimate, ...limits(result.effect)],
    [expected.difference, ...expected.interval],
    tolerance,
  );
  if (expected.liftInterval) expectClose(limits(result.lift), expected.liftInterval, tolerance);
  else expect(result.lift).toBeNull();
});

test.each(casesOf("srm"))("sample ratio: $name", ({ input, expected, tolerance }) => {
  expectClose(logEvidenceOfMismatch(input.counts, input.shares), expected.logE, tolerance);
  expect(isMismatch(input.counts, input.shares)).toBe(expected.mismatch);
});

test.each([...casesOf("sampleSizeBinary"), ...casesOf("sampleSizeMean")])("sample size: $name", (reference) => {
  const { p0, p1, sd, effect, controlPerTreatment: k, power } = reference.input;
  const signal = sd ? signalOfMeans(sd, effect, k) : signalOfProportions(p0, p1, k);
  expectClose(sampleFor(signal, 0.05, power), reference.expected.treatmentUnits, reference.tolerance);
  expectClose(powerAt(signal, 0.05, reference.expected.treatmentUnits), power, reference.tolerance);
});

test.each(casesOf("wilson"))("Wilson interval: $name", ({ input, expected, tolerance }) => {
  expectClose(limits(wilson(input.x / input.n, input.n, Z)), expected.interval, tolerance);
});

test.each(casesOf("exactUpperBound"))("Clopper–Pearson limit: $name", ({ input, expected, tolerance }) => {
  expectClose(exactLimits(input.x, input.n, Z).upper, expected.upper, tolerance);
});

test.each(casesOf("reviewQueue"))("priority sample: $name", ({ input, expected, tolerance }) => {
  const order = inPriorityOrder(input.size.map((size, index) => ({ index, size, uniform: input.uniform[index] })));
  expect(order.map(({ index }) => index)).toEqual(expected.order);
  const inclusion = order.slice(0, input.opened).map((ticket) => inclusionProbability(ticket, order[input.opened]));
  expectClose(inclusion, expected.inclusion, tolerance);
});

test.each(casesOf("preference"))("preference: $name", ({ input, expected, tolerance }) => {
  const pairs = input.judge.map((judge, i) => {
    const pair = { thread: String(input.thread[i]), weight: input.weight[i] };
    if (input.fixedZero.includes(i)) return { ...pair, kind: "fixed", score: 0 };
    if (input.unknown.includes(i)) return { ...pair, kind: "unknown" };
    const at = input.reviewed.indexOf(i);
    const label = at < 0 ? undefined : { score: input.human[at], inclusion: input.inclusion[at] };
    return { ...pair, kind: "reviewable", predictors: [judge, input.length[i]], label };
  });
  const result = estimatePreference(pairs, [0.7, 0], Z);
  expect(result.status).toBe(expected.status ?? "estimated");
  if (!expected.status)
    expectClose([...result.range, ...limits(result)], [...expected.estimate, ...expected.interval], tolerance);
});

test.each(casesOf("kappa"))("kappa: $name", ({ input, expected, tolerance }) => {
  const ratings = input.judge.map((judge, i) => ({ judge, human: input.human[i], weight: input.weight[i] }));
  const result = cohensKappa(ratings);
  expect(result.status).toBe(expected.status ?? "estimated");
  if (expected.status) return;
  expectClose([result.kappa, result.se], [expected.kappa, expected.se], tolerance);
  expectClose(agreement(ratings, Z).estimate, expected.agreement, tolerance);
});

test.each(casesOf("krippendorff"))("Krippendorff's alpha: $name", ({ input, expected, tolerance }) => {
  const result = ordinalAlpha(input.units);
  expect(result.status).toBe(expected.status ?? "estimated");
  if (!expected.status) expectClose(result.alpha, expected.ordinal, tolerance);
});

test.each(casesOf("lengthBias"))("length bias: $name", ({ input, expected, tolerance }) => {
  const result = lengthBias(
    input.length.map((length, i) => ({ length, judge: input.judgeMinusHuman[i], human: 0, weight: input.weight[i] })),
  );
  expectClose(result.slope, expected.slope, tolerance);
  expectClose(result.se, expected.se, tolerance);
});

test.each(casesOf("position"))("position effect: $name", ({ input, expected }) => {
  const orders = input.scoreWhenCandidateFirst.map((first, i) => ({
    first,
    second: input.scoreWhenCandidateSecond[i],
  }));
  expect(positionEffect(orders)).toEqual(expected);
});

test.each(casesOf("fewUnits"))("few units: $name", ({ input, expected, tolerance }) => {
  const result = compareFewUnits(input.treatment, input.control, Z);
  expect(result.status).toBe(expected.status ?? "estimated");
  if (expected.status) return;
  expectClose(limits(result.effect), expected.interval, tolerance);
  expectClose(
    limits(compareFewUnits(input.control, input.treatment, Z).effect),
    [-expected.interval[1], -expected.interval[0]],
    tolerance,
  );
});

test.each(casesOf("cappedMean"))("capped mean: $name", ({ input, expected, tolerance }) => {
  const { cap, arms } = capped([input.treatment, input.control], input.quantile);
  const { effect } = compareRatios(...arms.map((values) => ratioSums(values)), Z);
  expectClose(
    [cap, effect.estimate, ...limits(effect)],
    [expected.cap, expected.difference, ...expected.interval],
    tolerance,
  );
});

test.each(casesOf("cuped"))("CUPED: $name", ({ input, expected, tolerance }) => {
  const { slope, effect, lift } = compareWithCuped(input.treatment, input.control, Z);
  expectClose(
    [slope, effect.estimate, ...limits(effect)],
    [expected.theta, expected.difference, ...expected.interval],
    tolerance,
  );
  if (expected.liftInterval) expectClose(limits(lift), expected.liftInterval, tolerance);
});

test.each(casesOf("nonInferiority"))("non-inferiority: $name", ({ input, expected, tolerance }) => {
  const { effect } = compareProportions(...arms(input), Z);
  expectClose(limits(effect), expected.interval, tolerance);
  expect(against(effect, input.margin, "lower")).toBe(expected.verdict);
});

test.each(casesOf("bonferroni"))("Bonferroni: $name", ({ input, expected, tolerance }) => {
  const share = alphaPerTreatment({ plan: { alpha: 1 }, variants: ["control", ...input.p] });
  expectClose(
    input.p.map((p) => Math.min(1, p / share)),
    expected.adjusted,
    tolerance,
  );
});

test.each(casesOf("spending"))("alpha spending: $name", ({ input, expected, tolerance }) => {
  const alpha = 2 * input.oneSidedAlpha;
  expectClose(spendingBoundaries(input.information, alpha), expected.z, tolerance);
  if (expected.spent)
    expectClose(
      input.information.map((information, look) => alphaSpent(information, alpha) / expected.spent[look]),
      expected.spent.map(() => 1),
      tolerance,
    );
});

test.each(casesOf("confidenceSequence"))("confidence sequence: $name", ({ input, expected, tolerance }) => {
  expectClose(sequenceBoundary(input.n / input.plannedUnits, input.alpha), expected.z, tolerance);
});

test.each(casesOf("abort"))("abort: $name", ({ input, expected, tolerance }) => {
  const incidents = { variant: input.treatmentUnits, control: input.controlUnits };
  const evidence = logEvidenceOfHarm(incidents, input.treatmentShare, input.margin);
  expectClose(Math.exp(evidence), expected.e, tolerance);
  expect(evidence >= logAbortThreshold(1)).toBe(expected.abort);
});

test.each(casesOf("gateScore"))("gate score: $name", ({ input, expected, tolerance }) => {
  expectClose(gateScore(input, input.margin), expected.z, tolerance);
});

test.each(casesOf("gateThreshold"))("gate threshold: $name", ({ input, expected }) => {
  expect(gateThreshold(input.replayMaxima, input.gates, input.alpha)).toEqual(expected);
});
