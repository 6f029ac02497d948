import type { Version, VersionSummary } from "@/lib/contracts/version";
import { checkDefinition } from "@/lib/rules/check-definition";

export function summariseVersion({ key, number, state, digest, revision, definition }: Version): VersionSummary {
  const issues = checkDefinition(definition);
  return {
    experiment: key,
    version: number,
    state,
    digest,
    revision,
    errors: issues.filter(({ level }) => level === "error"),
    warnings: issues.filter(({ level }) => level === "warning"),
  };
}
