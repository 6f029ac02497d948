import { expect, test } from "vitest";
import { AnswerCheck } from "@/lib/contracts/checks";
import { compileCheck } from "./answer-checks";

const EVIDENCE = [{ id: "kb-7", title: "Returns" }, "A bare passage"];
const says = (output) => ({ output, toolCalls: [] });
const calls = (...names) => ({
  output: "",
  toolCalls: names.map((name) => ({ name, arguments: { amount: 500, to: "a\nb" } })),
});
const compile = (check) => compileCheck(AnswerCheck.parse({ key: "check", ...check }));
const numbers = { type: "array", items: { type: "number" } };
const patterned = { properties: { a: { pattern: "^a$" }, b: { pattern: "^b$" } } };

test.each([
  [{ type: "schema", schema: numbers }, says("[1, 2]"), says("[1, 2] Hope that helps!"), "The output must be array"],
  [{ type: "schema", schema: patterned }, says({ a: "a", b: "b" }), says({ a: "a", b: "a" }), "output/b must match"],
  [
    { type: "schema", schema: { $schema: "http://json-schema.org/draft-07/schema#", format: "date" } },
    says("2027-01-02"),
    says("soon"),
    "date",
  ],
  [{ type: "schema", schema: numbers }, calls("search"), says(""), "must be array"],
  [{ type: "tools", allow: ["search"] }, calls("search"), calls("search", "refund"), "It calls refund"],
  [
    { type: "arguments", tool: "refund", schema: { properties: { amount: { maximum: 100 } } } },
    calls("quote"),
    calls("refund"),
    "refund/amount must be <= 100",
  ],
  [
    { type: "order", tool: "refund", after: "lookup" },
    calls("lookup", "refund"),
    calls("refund", "lookup"),
    "without first",
  ],
  [{ type: "forbidden", pattern: "(?i)guarantee" }, says("We try"), says({ deep: ["We GUARANTEE it"] }), "GUARANTEE"],
  [{ type: "forbidden", pattern: '"approved": true' }, says({ approved: false }), says({ approved: true }), "approved"],
  [{ type: "forbidden", pattern: "a\\nb" }, says("a b"), calls("send"), "It holds"],
  [{ type: "citations" }, says("Yes [2]."), says("Yes [3]."), "“3”, which is not in its evidence"],
  [{ type: "citations", atLeast: 2 }, says("[1] [2]"), says("[1] [1]"), "1 of the 2"],
  [{ type: "citations", pattern: "<(.+?)>" }, says("<kb-7> <Returns>"), says("<kb-8>"), "kb-8"],
])("%j", (check, good, bad, complaint) => {
  const inspect = compile(check);
  expect([inspect(good, EVIDENCE), inspect(bad, EVIDENCE)]).toEqual([undefined, expect.stringContaining(complaint)]);
});

test("a pattern on which backtracking would never end gives its answer", () => {
  const hostile = says(`${"a".repeat(20_000)}!`);
  expect(compile({ type: "forbidden", pattern: "^(a+)+$" })(hostile, [])).toBeUndefined();
  expect(compile({ type: "schema", schema: { pattern: "^(a+)+$" } })(hostile, [])).toContain("must match");
});

test.each([
  { type: "forbidden", pattern: "(?=a)" },
  { type: "schema", schema: { requird: ["a"] } },
  { type: "schema", schema: { $ref: "https://example.com/schema.json" } },
  { type: "schema", schema: { $ref: "#" } },
])("%j does not compile", (check) => {
  expect(() => compile(check)).toThrow();
});
