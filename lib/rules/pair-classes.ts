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
    "pair.retrieval": ["none", "shared", "own"],
    "pair.tools": ["none", ...Object.keys(toolClasses), "other"],
  };
}

/** Marks a pair whose sides retrieved different evidence. It depends on the candidate, so no plan may slice by it. */
export const EVIDENCE_DIFFERS = "pair.evidenceDiffers";

type Facts = { content: PairContent; production: Answer; latencyMs: number | null; answered: Record<Side, boolean> };

/** The classes are the request's and production's, so that the candidate cannot choose its own slice. */
export function classifyPair(
  { content, production, latencyMs, answered }: Facts,
  { toolClasses = {} }: ShadowDefinition,
): Record<string, string> {
  const length = lengthOf({ output: content.input, toolCalls: [] });
  const called = production.toolCalls.map(({ name }) => name);
  const toolClass = called
    .flatMap((name) => Object.keys(toolClasses).filter((key) => toolClasses[key]?.includes(name)))
    .at(-1);
  const differs =
    answered.production &&
    answered.candidate &&
    !isDeepStrictEqual(content.production.evidence, content.candidate.evidence);
  return {
    "pair.length": length < 500 ? "short" : length < 4000 ? "medium" : "long",
    "pair.latency": latencyMs === null ? "unknown" : latencyMs < 1000 ? "fast" : latencyMs < 5000 ? "medium" : "slow",
    "pair.retrieval": content.production.evidence.length > 0 ? "own" : content.evidence.length > 0 ? "shared" : "none",
    ...(differs && { [EVIDENCE_DIFFERS]: "true" }),
    "pair.tools": toolClass ?? (called.length > 0 ? "other" : "none"),
  };
}
