import { createAnthropic } from "@ai-sdk/anthropic";
import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import { APICallError, generateText, type LanguageModel } from "ai";
import type { Connection, ModelJudge } from "@/lib/contracts/judge";
import { storableExcerpt } from "@/lib/contracts/primitives";
import { decrypt } from "@/lib/platform/encryption";
import { AddressRefused, guardedFetch } from "@/lib/platform/outbound";
import { settings } from "@/lib/platform/settings";
import { readReply } from "@/lib/rules/judge-protocol";
import type { SlotVerdict } from "@/lib/rules/verdicts";
import type { ModelConnection } from "@/prisma/client/client";

/** Roles and other framing that a provider adds to the tokens of the text. */
const FRAMING_TOKENS = 64;

/** The last two are the run's trouble and not the call's, so they use up none of its attempts. */
export type Setback =
  "unparseable" | "refused" | "rejected" | "timeout" | "unavailable" | "throttled" | "misconfigured";

export type Reply = { costUsd: number } & (
  | { outcome: "answered"; verdict: SlotVerdict; reason: string }
  | { outcome: Setback; problem: string; retryAfter?: string }
);

export type Model = {
  /** No tokenizer makes more tokens than there are bytes. */
  mostCostOf: (question: string) => number;
  ask: (question: string) => Promise<Reply>;
};

// Its notices, such as a setting that a model ignores, would otherwise go to the console on every call.
Object.assign(globalThis, { AI_SDK_LOG_WARNINGS: false });
let outbound: typeof fetch | undefined;

function clientOf({ provider, baseUrl }: ModelConnection, apiKey: string, model: string): LanguageModel {
  outbound ??= guardedFetch(settings().DOCKET_PRIVATE_NETWORKS);
  const options = { baseURL: baseUrl, apiKey, fetch: outbound };
  if (provider === "anthropic") return createAnthropic(options)(model);
  return createOpenAICompatible({
    ...options,
    name: "judge",
    // OpenAI's reasoning models refuse max_tokens, which is the only name that some other servers know.
    transformRequestBody: ({ max_tokens: limit, ...body }: Record<string, unknown>) => ({
      ...body,
      [provider === "openai" ? "max_completion_tokens" : "max_tokens"]: limit,
    }),
  })(model);
}

function causesOf(error: unknown): Error[] {
  return error instanceof Error ? [error, ...causesOf(error.cause)] : [];
}

function setbackOfStatus(status: number): Setback {
  if (status < 300) return "unparseable";
  if (status < 400 || [401, 402, 403, 404, 405].includes(status)) return "misconfigured";
  if (status === 429) return "throttled";
  return status >= 500 || status === 408 || status === 409 ? "unavailable" : "rejected";
}

/** A request that may have reached the model, and has no reply to show what it cost, is charged in full. */
function replyOfError(error: unknown, mostCostUsd: number): Reply & { problem: string } {
  const causes = causesOf(error);
  const refusal = causes.find((cause) => cause instanceof AddressRefused);
  if (refusal) return { outcome: "misconfigured", problem: refusal.message, costUsd: 0 };
  if (causes.some(({ name }) => name === "TimeoutError" || name === "AbortError"))
    return { outcome: "timeout", problem: "The model did not reply in time.", costUsd: mostCostUsd };
  if (!APICallError.isInstance(error))
    return { outcome: "unparseable", problem: `The reply could not be read: ${causes[0]?.name}`, costUsd: mostCostUsd };

  const { statusCode: status, message, responseHeaders } = error;
  const neverConnected = causes.some(
    (cause) => "syscall" in cause && ["connect", "getaddrinfo"].includes(String(cause.syscall)),
  );
  if (!status) return { outcome: "unavailable", problem: message, costUsd: neverConnected ? 0 : mostCostUsd };
  return {
    outcome: setbackOfStatus(status),
    problem: `The provider answered ${status}: ${message}`,
    retryAfter: responseHeaders?.["retry-after"],
    costUsd: status < 300 ? mostCostUsd : 0,
  };
}

/** The model gets no tools, and the SDK makes no retries: those are counted, and so are made by the caller. */
export function openModel(connection: ModelConnection, judge: ModelJudge, system: string, timeoutMs: number): Model {
  const { inputPrice, outputPrice } = (connection.models as Connection["models"]).find(({ id }) => id === judge.model)!;
  const apiKey = connection.encryptedKey ? decrypt(connection.encryptedKey, connection.baseUrl) : "";
  const { temperature, maxOutputTokens } = judge;
  const model = clientOf(connection, apiKey, judge.model);

  const costOf = (question: string, usage: { inputTokens?: number; outputTokens?: number } = {}): number => {
    const inputTokens = usage.inputTokens || Buffer.byteLength(system + question) + FRAMING_TOKENS;
    return (inputTokens * inputPrice + (usage.outputTokens || maxOutputTokens) * outputPrice) / 1e6;
  };

  async function ask(prompt: string): Promise<Reply> {
    const abortSignal = AbortSignal.timeout(timeoutMs);
    const result = await generateText({
      model,
      system,
      prompt,
      temperature,
      maxOutputTokens,
      maxRetries: 0,
      abortSignal,
    });
    const costUsd = costOf(prompt, result.usage);
    if (result.finishReason === "content-filter")
      return { outcome: "refused", problem: "The model refused a pair.", costUsd };
    if (result.finishReason === "length")
      return { outcome: "unparseable", problem: "A reply was cut off at maxOutputTokens.", costUsd };
    const read = readReply(result.text);
    if (!read) return { outcome: "unparseable", problem: "A reply did not end with a verdict.", costUsd };
    return { outcome: "answered", verdict: read.verdict, reason: storableExcerpt(read.reason, 4000), costUsd };
  }

  return {
    mostCostOf: costOf,
    ask: (question) =>
      ask(question).catch((error: unknown) => {
        const reply = replyOfError(error, costOf(question));
        // Some providers repeat the key that they turned down.
        return {
          ...reply,
          problem: storableExcerpt(apiKey ? reply.problem.replaceAll(apiKey, "[key]") : reply.problem, 300),
        };
      }),
  };
}
