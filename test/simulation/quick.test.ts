import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { GROUPS, measure, MOST_MISSES } from "./measure";

const cells = Object.assign({}, ...GROUPS.map((group) => group.cells));

test.each([
  "Rare: 0.3% in both, 500 / 4,500",
  "Lognormal σ 1.5, 200 / 1,800",
  "Average, very uneven units, 40 / 40",
  "Abort rule after each of 500 incidents, 50/50",
])("%s: Docket keeps its error rate, and the textbook does not", (name) => {
  const { docket, textbook, declined } = measure(name, cells[name], 2000);
  expect(docket).toBeLessThanOrEqual(MOST_MISSES);
  expect(textbook).toBeGreaterThan(MOST_MISSES);
  expect(declined).toBeLessThan(0.2);
});

test("a biased judge misleads by itself, and not once the labels correct it", () => {
  const name = "A judge biased by length and position";
  const { docket, textbook } = measure(name, cells[name], 100);
  // At a true rate of 5%, more than 12 misses in 100 runs has a chance of 0.15%.
  expect(docket).toBeLessThanOrEqual(0.12);
  expect(textbook).toBeGreaterThan(0.8);
});

test.each(["15% of its losses never arrive", "Reviewers skip 15% of its losses"])(
  "%s, and the interval widens",
  (name) => {
    expect(measure(name, cells[name], 10).width).toBeGreaterThan(1.2);
  },
);

test("every case runs, repeats itself from its seed, and has its row in the manual", () => {
  const manual = readFileSync("docs/error-rates.md", "utf8");
  for (const [name, cell] of Object.entries(cells)) {
    expect(measure(name, cell, 1)).toEqual(measure(name, cell, 1));
    expect(manual).toContain(`| ${name} `);
  }
});

test("the harness counts a miss on either side, at any look, and no interval as no miss", () => {
  const interval = (lower, upper) => ({ lower, upper });
  const answers = [interval(-1, 1), interval(1, 2), interval(-2, -1), [interval(1, 2), interval(-1, 1)], undefined];
  const cell = () => ({ truth: 0, docket: answers.shift(), textbook: interval(-1, 1) });
  expect(measure("", cell, 5)).toMatchObject({ docket: 0.6, worseSide: 0.4, declined: 0.2, textbook: 0 });
});
