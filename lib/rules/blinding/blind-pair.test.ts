import { expect, test } from "vitest";
import { blindPair } from "./blind-pair";

function shown(...outputs) {
  const [candidate, production] = outputs.map((output) => ({ output, toolCalls: [], evidence: [] }));
  const { a, b } = blindPair({ input: "", evidence: [], production, candidate }, "a", "", String).pair;
  return [a.output, b.output];
}

test("a list is shown as it was written, unless only one side wrote it as text", () => {
  expect(shown("[1, 2]", "One, two")).toEqual(["[1, 2]", "One, two"]);
  expect(shown("[1, 2]", [3])).toEqual([[1, 2], [3]]);
});
