import fc from "fast-check";
import { expect, test } from "vitest";
import { parse, stringify } from "yaml";
import { rewriteDraft } from "@/lib/contracts/draft-text";
import { describeFieldError } from "@/lib/contracts/refusal";
import { STOCK_METRICS } from "@/lib/contracts/stock-metrics";
import { TEMPLATES, templateSource } from "@/lib/contracts/templates";
import { checkPlan } from "./plan-checks/check-plan";
import { sizePlan } from "./planner";
import { readDefinition } from "./read-definition";

const [AB, SHADOW] = ["ab", "shadow"].map((kind) => templateSource(TEMPLATES["prompt-change"], kind, "key"));
const read = (source) => readDefinition(source, STOCK_METRICS);

test.each([
  [
    AB.replace("minimumEffect", "minimumEfect"),
    /^Line \d+: plan has no field "minimumEfect". Did you mean "minimumEffect"\?$/,
  ],
  [AB.replace("use: resolution", "use: resolutoin"), /Did you mean "resolution"/],
  [AB.replace("key: control", "key: 007"), /^Line 8: variants\[0\].key must be text: put it in quotes$/],
  [AB.replace("key: treatment", "key: control"), /names "control" twice/],
  [`${AB}title: Again\n`, /cannot be read/],
  [AB.replace("0.6", ".inf"), /must be finite/],
  [AB.replace("title: Prompt change", 'title: "\\0"'), /U\+0000/],
  ["a: &a [*a]", /cannot be read/],
  ["kind: abc", /kind must be one of: ab, shadow/],
])("a bad definition is refused by name: %#", (source, message) => {
  expect(read(source).errors.map(describeFieldError).join("\n")).toMatch(message);
});

test("a complete definition reads back as itself", () => {
  for (const { value } of [read(AB), read(SHADOW)]) expect(read(stringify(value)).value).toEqual(value);
});

test("whatever numbers a plan holds, its checks and its planner give finite answers", () => {
  const paths = [
    ...["baseline", "minimumEffect", "units", "unitsPerDay", "alpha", "power"].map((field) => [AB, ["plan", field]]),
    ...["margin", "relativeMargin", "baseline", "sd"].map((field) => [AB, ["metrics", 1, field]]),
    [AB, ["variants", 0, "weight"]],
    ...["pairs", "expectedPreference"].map((field) => [SHADOW, ["plan", field]]),
    [SHADOW, ["policy", "maxErrorRate"]],
  ];
  const number = fc.constantFrom(-1, 0, 1e-9, 0.001, 0.5, 0.51, 0.999, 1, 2, 1e6, 1e15);
  fc.assert(
    fc.property(fc.constantFrom(...paths), number, ([source, path], value) => {
      const { value: definition } = read(rewriteDraft(source, [[path, value]]));
      fc.pre(definition !== undefined);
      const spelt = JSON.stringify([checkPlan(definition), sizePlan(definition, null)], (_key, each) =>
        typeof each === "number" ? String(each) : each,
      );
      expect(spelt).not.toMatch(/NaN|Infinity|∞/);
    }),
    { numRuns: 300 },
  );
});

test("the form's edits keep comments, and leave an alias's other uses alone", () => {
  expect(rewriteDraft("# Why\ntitle: Old # note\nplan:\n", [[["plan", "units"], 5]])).toBe(
    "# Why\ntitle: Old # note\nplan:\n  units: 5\n",
  );
  expect(parse(rewriteDraft("a: &x { n: 1 }\nb: *x\n", [[["b", "n"], 2]]))).toEqual({ a: { n: 1 }, b: { n: 2 } });
  fc.assert(
    fc.property(fc.string({ unit: fc.constantFrom("a", " ", "\n", "#", ":", '"', "'", "-", "{", "é") }), (prompt) => {
      expect(parse(rewriteDraft(AB, [[["variants", 0, "config", "prompt"], prompt]])).variants[0].config.prompt).toBe(
        prompt,
      );
    }),
  );
});

test("the form fills an empty or plain list item in place, and keeps comments beside aliases", () => {
  const name = [[["variants", 0, "key"], "a"]];
  for (const first of ["", "control"]) {
    expect(parse(rewriteDraft(`variants:\n  - ${first}\n  - key: b\n`, name))).toEqual({
      variants: [{ key: "a" }, { key: "b" }],
    });
  }
  expect(rewriteDraft("# Why\na: &x { n: 1 }\nb: *x\n", [[["a", "n"], 2]])).toMatch(/# Why.*n: 2.*n: 1/s);
});
