import { isDeepStrictEqual } from "node:util";
import { armsOf, type Definition, type PlanIssue } from "@/lib/contracts/definition";
import { formatList } from "@/lib/contracts/wording";
import { checkAb } from "./check-ab";
import { checkShadow } from "./check-shadow";
import { type Issues, warning } from "./issues";

/** Settings that change together, such as a model and its provider, are one thing. */
const THINGS = {
  prompt: /prompt|instruction|system/i,
  retrieval: /index|retriev|rerank|embed|chunk|top_?k/i,
  model: /model|provider|vendor|deployment/i,
  tools: /tool/i,
};

function* checkOneChange(definition: Definition): Issues {
  const [control, ...treatments] = armsOf(definition);
  for (const [index, { key, config }] of treatments.entries()) {
    const changed = Object.keys({ ...control?.config, ...config }).filter(
      (name) => !isDeepStrictEqual(control?.config[name], config[name]),
    );
    const things = new Set(
      changed.map((name) => Object.entries(THINGS).find(([, pattern]) => pattern.test(name))?.[0] ?? name),
    );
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
