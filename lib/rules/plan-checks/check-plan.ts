import { isDeepStrictEqual } from "node:util";
import { armsOf, type Definition, type PlanIssue } from "@/lib/contracts/definition";
import type { Json } from "@/lib/contracts/review";
import { formatList } from "@/lib/contracts/wording";
import { isObject } from "../json";
import { checkAb } from "./check-ab";
import { checkShadow } from "./check-shadow";
import { type Issues, warning } from "./issues";

/** Settings that change together, such as a model and its provider, are one thing. */
const THINGS = {
  retrieval: /index|retriev|rerank|embed|chunk|top_?k/i,
  prompt: /prompt|instruction|system/i,
  model: /model|provider|vendor|deployment/i,
  tools: /tool/i,
};

/** Looks inside a group of settings, such as `llm`, until a name says what it holds. */
function thingsChanged(before: Json | undefined, after: Json | undefined, name: string): string[] {
  if (isDeepStrictEqual(before, after)) return [];
  const thing = Object.entries(THINGS).find(([, pattern]) => pattern.test(name))?.[0];
  if (thing || !isObject(before) || !isObject(after)) return [thing ?? name];
  return Object.keys({ ...before, ...after }).flatMap((inner) => thingsChanged(before[inner], after[inner], inner));
}

function* checkOneChange(definition: Definition): Issues {
  const [control, ...treatments] = armsOf(definition);
  for (const [index, { key, config }] of treatments.entries()) {
    const things = new Set(thingsChanged(control?.config, config, "configuration"));
    if (things.size > 1) {
      const path = definition.kind === "ab" ? `variants[${index + 1}].config` : "candidate.config";
      const why = `${key} changes ${formatList([...things].sort())} at once, so the result will not say which of them mattered.`;
      yield warning(
        `several-changes:${key}`,
        path,
        why,
        "Change one thing at a time, unless they can only ship together.",
      );
    }
  }
}

/** What stands between a well-formed definition and a sound plan. Each issue says why, and how to fix it. */
export function checkPlan(definition: Definition): { errors: PlanIssue[]; warnings: PlanIssue[] } {
  const issues = [
    ...(definition.kind === "ab" ? checkAb(definition) : checkShadow(definition)),
    ...checkOneChange(definition),
  ];
  return {
    errors: issues.filter(({ level }) => level === "error"),
    warnings: issues.filter(({ level }) => level === "warning"),
  };
}
