import { expect, test } from "vitest";
import { answerOf } from "./answers";

const call = { name: "search", arguments: '{"q":"x"}' };
const ENVELOPES = {
  "Chat Completions": {
    id: "c",
    model: "m",
    choices: [{ message: { role: "assistant", content: "Hello", tool_calls: [{ id: "t", function: call }] } }],
  },
  Responses: {
    object: "response",
    model: "m",
    output: [
      { type: "reasoning" },
      { type: "message", content: [{ type: "output_text", text: "Hello" }] },
      { type: "function_call", call_id: "t", ...call },
    ],
  },
  Messages: {
    role: "assistant",
    model: "m",
    content: [
      { type: "thinking", thinking: "Hm" },
      { type: "text", text: "Hello" },
      { type: "tool_use", id: "t", name: "search", input: { q: "x" } },
    ],
  },
};
const answer = (output) => answerOf({ output, toolCalls: [], evidence: [] });

test.each(Object.entries(ENVELOPES))(
  "a %s response gives the same answer, as an object and as a cell's text",
  (_name, envelope) => {
    const expected = { output: "Hello", toolCalls: [{ name: "search", arguments: { q: "x" } }] };
    expect([answer(envelope), answer(JSON.stringify(envelope))]).toEqual([expected, expected]);
  },
);

test("JSON text loses its key order and escapes, and keeps its long numbers", () => {
  expect(JSON.stringify(answer('{"b":"\\u00e9", "a": 9007199254740993}').output)).toBe(
    '{"a":"9007199254740993","b":"é"}',
  );
});

test("no part of a message is dropped for being of an unknown shape", () => {
  expect(answer({ role: "assistant", content: ["Hello", { type: "image", url: "a.png" }] }).output).toBe(
    'Hello\n\n{"type":"image","url":"a.png"}',
  );
});

test.each([
  { toolCalls: [{ name: "refund", parameters: { amount: 5 } }], output: "Done" },
  { toolCalls: [{ id: "call-1", tool: "refund", amount: 5, result: "ok" }], output: "Done" },
  {
    output: [
      { type: "text", text: "Done" },
      { type: "tool_use", id: "toolu_1", name: "refund", input: { amount: 5 } },
    ],
  },
  {
    output: {
      candidates: [
        {
          content: {
            role: "model",
            parts: [
              { text: "Hmm", thought: true },
              { text: "Done" },
              { functionCall: { name: "refund", args: { amount: 5 } } },
            ],
          },
        },
      ],
      usageMetadata: { totalTokenCount: 7 },
    },
  },
])("no shape loses a call or its arguments: %j", (run) => {
  expect(answerOf({ toolCalls: [], ...run })).toEqual({
    output: "Done",
    toolCalls: [{ name: "refund", arguments: { amount: 5 } }],
  });
});

test("a list reads alike as text and as JSON, and is not taken for a provider's parts", () => {
  const list = [{ type: "fruit", text: "Apple" }];
  expect([list, JSON.stringify(list)].map((output) => answerOf({ output, toolCalls: [] }).output)).toEqual([
    list,
    list,
  ]);
});
