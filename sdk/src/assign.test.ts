import fc from "fast-check";
import { describe, expect, test } from "vitest";
import cases from "../cases.json";
import { BUCKETS, createAssigner, splitBuckets } from "./assign.ts";
import { murmur3, utf8 } from "./murmur3.ts";

const { even } = cases.experiments;
const sequentialIds = Array.from({ length: 100_000 }, (_, index) => String(index));
const isTreated = (experiment) => {
  const assign = createAssigner(experiment);
  return (unit) => assign(unit).variant.key === "treatment";
};
const takesPart = (experiment) => {
  const assign = createAssigner(experiment);
  return (unit) => assign(unit).reason === "assigned";
};

/** Pearson's statistic against two independent fair coins: three degrees of freedom, 0.1% above 16.27. */
function chiSquare(first, second) {
  const cells = [0, 0, 0, 0];
  for (const unit of sequentialIds) cells[2 * first(unit) + second(unit)]++;
  const expected = sequentialIds.length / 4;
  return cells.reduce((sum, count) => sum + (count - expected) ** 2 / expected, 0);
}

describe("the frozen cases", () => {
  test.each(cases.hashes)("$text with seed $seed hashes to $hash", ({ text, seed, hash }) => {
    expect(murmur3(utf8(text), seed)).toBe(hash);
  });

  test.each(cases.assignments)("$unit in $experiment is $reason", ({ experiment, unit, attributes, ...expected }) => {
    const { reason, variant } = createAssigner(cases.experiments[experiment])(unit, attributes);
    expect([reason, variant?.key ?? null]).toEqual([expected.reason, expected.variant]);
  });

  test("half a surrogate pair is hashed as the replacement character", () => {
    expect(utf8("a\ud83d")).toBe(utf8("a\ufffd"));
  });
});

describe("over 100,000 sequential ids, the arm is independent of", () => {
  test.each([
    ["another experiment's arm", isTreated({ ...even, key: "prompt-v3" })],
    ["the next version's arm", isTreated({ ...even, version: 2 })],
    ["the arm under another salt", isTreated({ ...even, salt: "9f2c41d8" })],
    ["enrolment", takesPart({ ...even, enrolled: 5000 })],
    ["the place in a layer", takesPart({ ...even, layer: { key: even.key, from: 0, to: 5000 } })],
  ])("%s", (_, other) => {
    expect(chiSquare(isTreated(even), other)).toBeLessThan(16.27);
  });
});

const anyUnit = fc.string({ unit: "binary" });
const anyBucket = fc.integer({ min: 0, max: BUCKETS });

test("a wider ramp keeps every enrolled unit in its arm", () => {
  fc.assert(
    fc.property(anyUnit, anyBucket, anyBucket, (unit, one, other) => {
      const before = createAssigner({ ...even, enrolled: Math.min(one, other) })(unit);
      fc.pre(before.reason === "assigned");
      expect(createAssigner({ ...even, enrolled: Math.max(one, other) })(unit)).toEqual(before);
    }),
  );
});

test("two experiments that divide a layer never share a unit, and leave none out", () => {
  fc.assert(
    fc.property(anyUnit, anyBucket, (unit, border) => {
      const below = takesPart({ ...even, layer: { key: "prompts", from: 0, to: border } });
      const above = takesPart({
        ...even,
        key: "other",
        salt: "x",
        layer: { key: "prompts", from: border, to: BUCKETS },
      });
      expect(below(unit)).not.toBe(above(unit));
    }),
  );
});

test("weights become whole buckets that add up, each within one bucket of its share", () => {
  expect(splitBuckets([1, 1, 1])).toEqual([3333, 3334, 3333]);
  fc.assert(
    fc.property(fc.array(fc.double({ min: 1e-3, max: 1e6, noNaN: true }), { minLength: 2 }), (weights) => {
      const total = weights.reduce((a, b) => a + b);
      const buckets = splitBuckets(weights);
      expect(buckets.reduce((a, b) => a + b)).toBe(BUCKETS);
      buckets.forEach((count, arm) => expect(Math.abs(count - (weights[arm] / total) * BUCKETS)).toBeLessThan(1.001));
    }),
  );
});
