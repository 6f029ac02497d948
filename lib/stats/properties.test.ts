import fc from "fast-check";
import { expect, test } from "vitest";
import { ratioSums } from "@/test/in-memory-sums";
import { expectClose, limits, Z } from "@/test/reference-cases";
import { lessPrePeriod } from "./covariates";
import { compareProportions } from "./proportions";
import { compareRatios } from "./ratios";
import { spendingBoundaries } from "./sequential";

const binomial = fc
  .integer({ min: 1, max: 100_000 })
  .chain((units) => fc.record({ units: fc.constant(units), events: fc.nat(units) }));
const values = fc.array(fc.integer({ min: -1000, max: 1_000_000 }), { minLength: 30, maxLength: 60 });

test("a difference of proportions is finite, holds its estimate, and mirrors when the arms swap", () => {
  fc.assert(
    fc.property(binomial, binomial, (first, second) => {
      const { effect, lift } = compareProportions(first, second, Z);
      expect(
        [-1, effect.lower, effect.estimate, effect.upper, 1].every((value, i, all) => i === 0 || all[i - 1] <= value),
      ).toBe(true);
      expect(Object.values(lift ?? {}).every(Number.isFinite)).toBe(true);
      expectClose(limits(compareProportions(second, first, Z).effect), [-effect.upper, -effect.lower], 1e-6);
    }),
  );
});

test("a difference of means scales with its unit of measure", () => {
  fc.assert(
    fc.property(values, values, (first, second) => {
      const compareAt = (scale) =>
        compareRatios(...[first, second].map((arm) => ratioSums(arm.map((value) => value * scale))), Z);
      const [plain, scaled] = [compareAt(1), compareAt(1000)];
      expect(scaled.status).toBe(plain.status);
      if (plain.effect)
        expectClose(
          limits(scaled.effect),
          limits(plain.effect).map((limit) => limit * 1000),
          1e-6,
        );
    }),
  );
});

test("a later look never changes an earlier boundary, and none is below that of a single look", () => {
  const schedule = fc.array(fc.nat(120), { minLength: 2, maxLength: 6 });
  fc.assert(
    fc.property(schedule, fc.boolean(), (percentages, spendsRest) => {
      const information = percentages.toSorted((first, second) => first - second).map((percent) => percent / 100);
      const boundaries = spendingBoundaries(information, 0.05, spendsRest);
      expect(boundaries.every((z) => z >= Z - 1e-6 && z <= 8)).toBe(true);
      expectClose(spendingBoundaries(information.slice(0, -1), 0.05), boundaries.slice(0, -1), 1e-3);
    }),
    { numRuns: 25 },
  );
});

test("a unit is set against its own past, or against the average past if it has none", () => {
  const arms = [
    [
      { value: 12, before: 10 },
      { value: 7, before: null },
    ],
    [{ value: 21, before: 20 }],
  ];
  expect(lessPrePeriod(arms)).toEqual([[17, 7], [16]]);
});
