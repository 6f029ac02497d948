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

/** Fields of a call that name its provider, or that the tool and not the model wrote. */
const NOT_ARGUMENTS =
  /^(name|tool|tool_?name|type|index|status|result|output|outcome|signature|(tool_?)?(call_?|use_?)?id)$/i;

/** Keeps the name and arguments, whichever provider shaped the call. In a shape that it does not know, every other field is one. */
function toolCallOf(call: Json): ToolCall {
  if (!isObject(call)) return { name: typeof call === "string" ? call : "tool", arguments: {} };
  const fields = [call.function, call.functionCall, call.function_call, call.toolUse].find(isObject) ?? call;
  const name = fields.name ?? fields.toolName ?? fields.tool_name ?? fields.tool;
  const rest = Object.fromEntries(Object.entries(fields).filter(([field]) => !NOT_ARGUMENTS.test(field)));
  return {
    name: typeof name === "string" ? name : "tool",
    arguments: parseIfObject(fields.arguments ?? fields.input ?? fields.args ?? fields.parameters ?? rest),
  };
}

const CALL_TYPES: Json[] = ["tool_use", "tool-call", "tool_call", "function_call"];
const PART_TYPES: Json[] = [...CALL_TYPES, "text", "output_text", "thinking", "redacted_thinking"];

function isCall(part: Json): boolean {
  return isObject(part) && (CALL_TYPES.includes(part.type ?? null) || "functionCall" in part || "toolUse" in part);
}

/** The assistant's message inside a provider's response, or a bare list of its parts. */
function messageOf(output: Json): Record<string, Json> | undefined {
  if (Array.isArray(output)) {
    const isParts =
      output.length > 0 && output.every((part) => isObject(part) && PART_TYPES.includes(part.type ?? null));
    return isParts ? { content: output } : undefined;
  }
  if (!isObject(output)) return undefined;
  if (output.object === "response") {
    const items = listOf(output.output).filter(isObject);
    return {
      content: items.flatMap((item) => (item.type === "message" ? listOf(item.content) : isCall(item) ? item : [])),
    };
  }
  const [choice] = [...listOf(output.choices), ...listOf(output.candidates)].filter(isObject);
  const message = [choice?.message, choice?.content, output].find(isObject)!;
  return message === choice?.message || message.role === "assistant" || message.role === "model" ? message : undefined;
}

/** From OpenAI's Chat Completions or Responses, Anthropic's Messages, or Gemini. */
function turnOf(output: Json): { parts: Json[]; toolCalls: Json[] } | undefined {
  const message = messageOf(output);
  if (!message) return undefined;
  const parts = [message.content ?? message.parts ?? message.refusal ?? []].flat();
  return {
    parts: parts.filter((part) => !isCall(part)),
    toolCalls: [...listOf(message.tool_calls), ...parts.filter(isCall)],
  };
}

/** Hidden reasoning is no part of an answer. Any other part is kept, so that two answers never look alike by omission. */
function textOf(part: Json): string[] {
  if (isObject(part) && ["thinking", "redacted_thinking"].includes(part.type as string)) return [];
  if (isObject(part) && part.thought === true) return [];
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
  | "reviewable"
  | "identical"
  | "candidate_failed"
  | "production_failed"
  | "both_failed"
  | "unknown"
  | "corrupted"
  | "excluded";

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
