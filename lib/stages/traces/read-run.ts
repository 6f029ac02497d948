import { z } from "zod";
import { RunStatus, Side } from "@/lib/contracts/imports";
import { tryParse } from "@/lib/contracts/parse";
import { Key, Ordinal } from "@/lib/contracts/primitives";
import { describeFieldError } from "@/lib/contracts/refusal";
import type { Json } from "@/lib/contracts/review";
import { parseIfObject } from "@/lib/rules/json";
import type { Span } from "./otlp";
import { unitAttributesOf } from "./unit-attributes";

/** Where a language's attributes cannot nest, the conventions have it send JSON text. */
function structured<Schema extends z.ZodType>(schema: Schema): z.ZodOptional<z.ZodType<z.output<Schema>>> {
  return z.preprocess((value) => parseIfObject(value as Json), schema).optional();
}

const Message = z.object({ role: z.string(), parts: z.array(z.looseObject({ type: z.string() })) });
type Message = z.infer<typeof Message>;

/** The rest of a span's attributes are checked as the fields of any pair are. */
const RunAttributes = z.object({
  "docket.experiment": Key,
  "docket.version": Ordinal,
  "docket.side": Side,
  "docket.status": RunStatus.optional(),
  "docket.input": structured(z.unknown()),
  "docket.evidence": structured(z.array(z.unknown())),
  "docket.tool_calls": structured(z.array(z.unknown())),
  "gen_ai.input.messages": structured(z.array(Message)),
  "gen_ai.output.messages": structured(z.array(Message).max(1, "must hold one message: the answer")),
});

/** Hidden reasoning is no part of a message. Any other part is kept, so that two answers never look alike by omission. */
function contentOf({ parts }: Message): { content: string; toolCalls: object[] } {
  const said = parts.filter(({ type }) => type !== "tool_call" && type !== "reasoning");
  // A call's id says which provider made it.
  const texts = said.map(({ id, ...part }) =>
    part.type === "text" && typeof part.content === "string" ? part.content : JSON.stringify(part),
  );
  const calls = parts.filter(({ type }) => type === "tool_call");
  return {
    content: texts.join("\n\n"),
    toolCalls: calls.map((call) => ({ name: call.name, arguments: call.arguments ?? {} })),
  };
}

/** Instructions belong to production's configuration, and would tell a reviewer which side follows them. */
function conversationOf(messages: Message[]): object[] {
  return messages
    .filter(({ role }) => role !== "system" && role !== "developer")
    .map((message) => {
      const { content, toolCalls } = contentOf(message);
      return { role: message.role, content, ...(toolCalls.length > 0 && { toolCalls }) };
    });
}

function statusOf({ error, attributes }: Span): RunStatus {
  const type = attributes["error.type"];
  if (typeof type === "string" && /time_?out|deadline/i.test(type)) return "timeout";
  return error === undefined && type === undefined ? "ok" : "error";
}

function usageOf({ attributes }: Span): object | undefined {
  const usage = {
    inputTokens: attributes["gen_ai.usage.input_tokens"],
    outputTokens: attributes["gen_ai.usage.output_tokens"],
  };
  const given = Object.entries(usage).filter(([, tokens]) => tokens !== undefined);
  return given.length > 0 ? Object.fromEntries(given) : undefined;
}

export function isRun({ attributes }: Span): boolean {
  return "docket.side" in attributes || "docket.experiment" in attributes;
}

/** One span as one half of a pair, in the form that `/pairs` takes, or else the reason to reject it. */
export function readRun(span: Span): { experiment: string; version: number; half: object } | string {
  const { attributes } = span;
  // Halves must agree on what both state. The candidate has a prompt and a start of its own, so it states neither.
  const isProduction = attributes["docket.side"] === "production";
  const unread = !isProduction || "docket.input" in attributes ? { "gen_ai.input.messages": undefined } : {};
  const { value: given, errors } = tryParse(RunAttributes, { ...attributes, ...unread }, "The span");
  if (errors) return `${describeFieldError(errors[0]!)}.`;

  const messages = given["gen_ai.input.messages"];
  const [answer] = (given["gen_ai.output.messages"] ?? []).map(contentOf);

  const half = {
    id: attributes["docket.evaluation_id"],
    unit: attributes["docket.unit"],
    flow: attributes["docket.flow"],
    stratum: attributes["docket.stratum"],
    inclusionProbability: attributes["docket.inclusion_probability"],
    ...(isProduction && { time: span.time, attributes: unitAttributesOf(attributes) }),
    input: given["docket.input"] ?? (messages && conversationOf(messages)),
    [given["docket.side"]]: {
      status: given["docket.status"] ?? statusOf(span),
      output: answer?.content,
      toolCalls: given["docket.tool_calls"] ?? answer?.toolCalls,
      evidence: given["docket.evidence"],
      latencyMs: span.durationMs,
      costUsd: attributes["docket.cost_usd"],
      usage: usageOf(span),
      error: span.error?.slice(0, 1000) || undefined,
    },
  };
  return { experiment: given["docket.experiment"], version: given["docket.version"], half };
}
