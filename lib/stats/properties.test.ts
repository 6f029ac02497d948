import fc from "fast-check";
import { expect, test } from "vitest";
import { ratioSums } from "@/test/in-memory-sums";
import { expectClose, limits, Z } from "@/test/reference-cases";
import { compareProportions } from "./proportions";
import { compareRatios } from "./ratios";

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
