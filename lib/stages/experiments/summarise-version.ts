import type { Version, VersionSummary } from "@/lib/contracts/version";
import { checkPlan } from "@/lib/rules/plan-checks/check-plan";

export function summariseVersion({ key, number, state, digest, revision, definition }: Version): VersionSummary {
  return { experiment: key, version: number, state, digest, revision, ...checkPlan(definition) };
}
