import type { Check, Recommendation } from "@/lib/contracts/record-parts";
import { formatList } from "@/lib/contracts/wording";

/** A failed check comes before every other consideration, for every kind of experiment. */
export function investigation(checks: Check[]): Recommendation | null {
  const failed = checks.filter(({ status }) => status === "fail").map(({ title }) => `“${title}”`);
  if (failed.length === 0) return null;
  const summary = `Investigate: the ${formatList(failed)} ${failed.length === 1 ? "check" : "checks"} failed, so the data cannot be trusted and no result is shown.`;
  return { action: "investigate", variant: null, summary, criteria: [] };
}
