import { expect } from "vitest";
import reference from "@/lib/stats/reference-cases.json";

export const Z = 1.959963984540054;

export function casesOf(method) {
  const cases = reference.cases.filter((entry) => entry.method === method);
  if (cases.length === 0) throw new Error(`No reference case for ${method}`);
  return cases;
}

export function expectClose(actual, expected, tolerance) {
  const [actuals, expecteds] = [[actual].flat(), [expected].flat()];
  expect(actuals).toHaveLength(expecteds.length);
  expecteds.forEach((value, i) =>
    expect(Math.abs(actuals[i] - value), `${actuals[i]} against ${value}`).toBeLessThanOrEqual(
      tolerance * Math.max(1, Math.abs(value)),
    ),
  );
}

export const limits = ({ lower, upper }) => [lower, upper];
