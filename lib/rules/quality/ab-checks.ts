import type { AbDefinition } from "@/lib/contracts/ab-definition";
import type { Check } from "@/lib/contracts/record-parts";
import { formatCount, formatValue, plural } from "@/lib/contracts/wording";
import { sum } from "@/lib/stats/arithmetic";
import type { AbCounts, CheckResult } from "./ab-counts";
import { loggingGaps, outcomeTiming } from "./outcomes";
import { sampleRatio } from "./sample-ratio";
import { checkSegments } from "./segment-check";
import { TOLERATED_SHARE } from "./tallies";

function multipleArms({ units, inSeveralArms }: AbCounts): CheckResult {
  if (inSeveralArms === 0) return { status: "pass", message: "Every unit saw one arm only." };
  const total = sum(units, Number) + inSeveralArms;
  const what = `${formatCount(inSeveralArms)} of ${plural(total, "unit")} (${formatValue(inSeveralArms / total, "share")}) saw several arms`;
  return inSeveralArms / total > TOLERATED_SHARE
    ? {
        status: "fail",
        message: `${what}. Likely causes: assignment was not sticky, or the unit is not what was randomised.`,
      }
    : { status: "warn", message: `${what}, and are left out.` };
}

function sampleSize({ plan }: AbDefinition, counts: AbCounts): CheckResult {
  const units = sum(counts.units, Number);
  const what = `${plural(units, "unit")} against a planned ${formatCount(plan.units ?? 0)}.`;
  return units >= (plan.units ?? 0)
    ? { status: "pass", message: what }
    : { status: "warn", message: `${what} A small test that finds an effect tends to overstate it.` };
}

export function checkAbData(definition: AbDefinition, counts: AbCounts): Check[] {
  return [
    { key: "sample_ratio", title: "Sample ratio", ...sampleRatio(definition, counts) },
    { key: "multiple_arms", title: "One arm for each unit", ...multipleArms(counts) },
    { key: "logging_gaps", title: "Gaps in logging", ...loggingGaps(counts) },
    { key: "outcomes", title: "Outcomes and windows", ...outcomeTiming(definition, counts) },
    { key: "sample_size", title: "Sample size", ...sampleSize(definition, counts) },
    ...checkSegments(counts.slices.map((slice) => ({ ...slice, size: sum(slice.units, Number) }))),
  ];
}
