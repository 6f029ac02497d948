import { isDeepStrictEqual } from "node:util";
import type { PairContent, Side } from "@/lib/contracts/imports";
import type { Answer } from "@/lib/contracts/review";
import type { ShadowDefinition } from "@/lib/contracts/shadow-definition";
import { lengthOf } from "./answers";

/** The attributes that Docket works out for every pair, and their values. */
export function pairClassesOf({ toolClasses = {} }: ShadowDefinition): Record<string, string[]> {
  return {
    "pair.length": ["short", "medium", "long"],
    "pair.latency": ["fast", "medium", "slow", "unknown"],
    "pair.retrieval": ["none", "shared", "separate"],
    "pair.tools": ["none", ...Object.keys(toolClasses), "other"],
  };
}

function retrievalOf({ evidence, production, candidate }: PairContent, bothAnswered: boolean): string {
  if (bothAnswered && !isDeepStrictEqual(production.evidence, candidate.evidence)) return "separate";
  return evidence.length + production.evidence.length + candidate.evidence.length > 0 ? "shared" : "none";
}

type Facts = { content: PairContent; production: Answer; latencyMs: number | null; answered: Record<Side, boolean> };

/** Length, latency and tools are the request's and production's, so that the candidate cannot choose its own slice. */
export function classifyPair(
  { content, production, latencyMs, answered }: Facts,
  { toolClasses = {} }: ShadowDefinition,
): Record<string, string> {
  const length = lengthOf({ output: content.input, toolCalls: [] });
  const called = production.toolCalls.map(({ name }) => name);
  const toolClass = called
    .flatMap((name) => Object.keys(toolClasses).filter((key) => toolClasses[key]?.includes(name)))
    .at(-1);
  return {
    "pair.length": length < 500 ? "short" : length < 4000 ? "medium" : "long",
    "pair.latency": latencyMs === null ? "unknown" : latencyMs < 1000 ? "fast" : latencyMs < 5000 ? "medium" : "slow",
    "pair.retrieval": retrievalOf(content, answered.production && answered.candidate),
    "pair.tools": toolClass ?? (called.length > 0 ? "other" : "none"),
  };
}
