import type { AbDefinition } from "@/lib/contracts/ab-definition";
import type { Check } from "@/lib/contracts/record-parts";
import { formatCount, plural } from "@/lib/contracts/wording";
import { sum } from "@/lib/stats/arithmetic";
import type { Look } from "../looks";
import { type AbCounts, type CheckResult, eligibleUnits } from "./ab-counts";
import { checkExposures } from "./exposures";
import { loggingGaps } from "./logging-gaps";
import { duplicates, lateOutcomes, outcomeTiming, staleGuardrails } from "./outcomes";
import { checkSegments } from "./segment-check";

function sampleSize({ plan, traffic }: AbDefinition, counts: AbCounts, occasion: Look["occasion"]): CheckResult {
  const units = sum(counts.units, Number);
  const what = `${plural(units, "unit")}${plan.units ? ` against a planned ${formatCount(plan.units)}` : ""}.`;
  // A live look is timed by the units that took part, before the few faulty ones are left out.
  const isEnough = (traffic === "imported" ? units : eligibleUnits(counts)) >= (plan.units ?? 0);
  if (isEnough) return { status: "pass", message: what };
  return occasion === "interim"
    ? { status: "pass", message: `${what} The intervals of an early look are wider to allow for it.` }
    : { status: "warn", message: `${what} A small test that finds an effect tends to overstate it.` };
}

export function checkAbData(definition: AbDefinition, counts: AbCounts, occasion: Look["occasion"]): Check[] {
  const isLive = definition.traffic !== "imported";
  const isGuarded = definition.metrics.some(({ role }) => role === "guardrail");
  return [
    ...checkExposures(definition, counts),
    { key: "logging_gaps", title: "Gaps in logging", ...loggingGaps(definition, counts) },
    { key: "outcomes", title: "Outcomes and windows", ...outcomeTiming(definition, counts) },
    { key: "duplicates", title: "Duplicates", ...duplicates(counts) },
    ...(isLive ? [{ key: "late_outcomes", title: "Late outcomes", ...lateOutcomes(definition, counts) }] : []),
    ...(isGuarded ? [{ key: "stale_guardrails", title: "Guardrails keep reporting", ...staleGuardrails(counts) }] : []),
    { key: "sample_size", title: "Sample size", ...sampleSize(definition, counts, occasion) },
    ...checkSegments(counts.slices.map((slice) => ({ ...slice, size: sum(slice.units, Number) }))),
  ];
}
