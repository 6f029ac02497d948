import type { Run, RunStatus, Side } from "@/lib/contracts/imports";
import type { Answer, Json, ToolCall } from "@/lib/contracts/review";
import { isObject, listOf, mapStrings, parseIfObject } from "./json";

/** Line ends, Unicode form and opening blank lines say which system wrote a text, and nothing of its quality. */
export function plainText(text: string): string {
  return text
    .replace(/\r\n?/g, "\n")
    .normalize("NFC")
    .replace(/^\s*\n/, "");
}

/** Keeps the name and arguments, whichever provider shaped the call. Its id would name the provider. */
function toolCallOf(call: Json): ToolCall {
  if (!isObject(call)) return { name: typeof call === "string" ? call : "tool", arguments: {} };
  const fields = isObject(call.function) ? call.function : call;
  const name = fields.name ?? fields.toolName ?? fields.tool;
  return {
    name: typeof name === "string" ? name : "tool",
    arguments: parseIfObject(fields.arguments ?? fields.input ?? fields.args ?? {}),
  };
}

/** The assistant's turn inside a provider's response: Chat Completions, Responses, or Messages. */
function turnOf(output: Json): { parts: Json[]; toolCalls: Json[] } | null {
  if (!isObject(output)) return null;
  if (output.object === "response") {
    const items = listOf(output.output).filter(isObject);
    const parts = items.flatMap(({ type, content }) => (type === "message" ? listOf(content) : []));
    return { parts, toolCalls: items.filter(({ type }) => type === "function_call") };
  }
  const [choice] = listOf(output.choices);
  const message = isObject(choice) && isObject(choice.message) ? choice.message : output.role === "assistant" && output;
  if (!message) return null;
  const parts = [message.content ?? message.refusal ?? []].flat();
  const toolUses = parts.filter((part) => isObject(part) && part.type === "tool_use");
  return {
    parts: parts.filter((part) => !toolUses.includes(part)),
    toolCalls: [...listOf(message.tool_calls), ...toolUses],
  };
}

/** Hidden reasoning is no part of an answer. Any other part is kept, so that two answers never look alike by omission. */
function textOf(part: Json): string[] {
  if (isObject(part) && ["thinking", "redacted_thinking"].includes(part.type as string)) return [];
  const text = isObject(part) ? (part.text ?? part.refusal ?? part) : part;
  return [typeof text === "string" ? text : JSON.stringify(text)];
}

/** What a run said and did, in one shape for both sides, and without an envelope that names the model or its usage. */
export function answerOf(run: Run): Answer {
  const turn = turnOf(parseIfObject(run.output));
  const output = turn ? turn.parts.flatMap(textOf).join("\n\n") : (run.output ?? "");
  const calls = (run.toolCalls.length > 0 ? run.toolCalls : (turn?.toolCalls ?? [])).map(toolCallOf);
  return {
    output: mapStrings(parseIfObject(output), plainText),
    toolCalls: calls.map((call) => ({ name: call.name, arguments: mapStrings(call.arguments, plainText) })),
  };
}

export function lengthOf({ output }: Answer): number {
  return (typeof output === "string" ? output : JSON.stringify(output)).length;
}

export type PairState =
  "reviewable" | "identical" | "candidate_failed" | "production_failed" | "both_failed" | "unknown" | "excluded";

/** Only a reviewable pair is shown to anyone: a blank side would give itself away. */
export function stateOfPair(statuses: Record<Side, RunStatus>, answers: Record<Side, Answer>): PairState {
  const both = Object.values(statuses);
  if (both.includes("excluded")) return "excluded";
  if (both.includes("expired")) return "unknown";
  if (statuses.candidate !== "ok") return statuses.production === "ok" ? "candidate_failed" : "both_failed";
  if (statuses.production !== "ok") return "production_failed";
  const visible = (side: Side): string => JSON.stringify(mapStrings(answers[side], (text) => text.trim()));
  return visible("production") === visible("candidate") ? "identical" : "reviewable";
}
