import type { Run, RunStatus, Side } from "@/lib/contracts/imports";
import type { Answer, Json, ToolCall } from "@/lib/contracts/review";

type JsonObject = Record<string, Json>;

export function isObject(value: Json | undefined): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Rewrites every string in a JSON value, and puts the keys of objects in order. */
export function mapStrings(value: Json, rewrite: (text: string) => string): Json {
  if (typeof value === "string") return rewrite(value);
  if (Array.isArray(value)) return value.map((item) => mapStrings(item, rewrite));
  if (!isObject(value)) return value;
  const keys = Object.keys(value).sort();
  return Object.fromEntries(keys.map((key) => [rewrite(key), mapStrings(value[key] ?? null, rewrite)]));
}

/** Line ends, Unicode form and opening blank lines say which system wrote a text, and nothing of its quality. */
export function plainText(text: string): string {
  return text
    .replace(/\r\n?/g, "\n")
    .normalize("NFC")
    .replace(/^\s*\n/, "");
}

function parseIfJson(value: Json): Json {
  try {
    return typeof value === "string" ? (JSON.parse(value) as Json) : value;
  } catch {
    return value;
  }
}

/** Keeps the name and arguments, whichever provider shaped the call. Its id would name the provider. */
function toolCallOf(call: Json): ToolCall {
  if (!isObject(call)) return { name: typeof call === "string" ? call : "tool", arguments: {} };
  const fields = isObject(call.function) ? call.function : call;
  const name = fields.name ?? fields.toolName ?? fields.tool;
  return {
    name: typeof name === "string" ? name : "tool",
    arguments: parseIfJson(fields.arguments ?? fields.input ?? fields.args ?? {}),
  };
}

/** Takes the answer out of a chat completion or assistant message, whose envelope names the model and its usage. */
function unwrap(output: Json): { output: Json; toolCalls: Json[] } {
  const choice = isObject(output) && Array.isArray(output.choices) ? output.choices[0] : undefined;
  const message = isObject(choice) ? choice.message : output;
  if (!isObject(message) || message.role !== "assistant") return { output: output ?? "", toolCalls: [] };

  const calls = Array.isArray(message.tool_calls) ? message.tool_calls : [];
  if (!Array.isArray(message.content)) return { output: message.content ?? message.refusal ?? "", toolCalls: calls };
  const parts = message.content.filter(isObject);
  return {
    output: parts.flatMap(({ text }) => (typeof text === "string" ? [text] : [])).join("\n\n"),
    toolCalls: [...calls, ...parts.filter(({ type }) => type === "tool_use")],
  };
}

/** What a run said and did, in one shape for both sides. */
export function answerOf(run: Run): Answer {
  const { output, toolCalls } = unwrap(run.output);
  const calls = (run.toolCalls.length > 0 ? run.toolCalls : toolCalls).map(toolCallOf);
  return {
    output: mapStrings(output, plainText),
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
