import type { AbDefinition } from "@/lib/contracts/ab-definition";
import { formatList } from "@/lib/contracts/wording";
import { sum } from "@/lib/stats/arithmetic";
import { isMismatch, isSuspect } from "@/lib/stats/sample-ratio";
import { plannedShares } from "../planning";
import { byDay, type CheckResult, type ExposureCounts, plus } from "./ab-counts";

function describeSplit(counts: number[]): string {
  const total = sum(counts, Number) || 1;
  return counts.map((count) => `${((100 * count) / total).toFixed(1)}%`).join(" / ");
}

export function sampleRatio(definition: AbDefinition, counts: ExposureCounts): CheckResult {
  const shares = plannedShares(definition);
  const against = `against a planned ${describeSplit(shares)}`;
  const causes =
    "Likely causes: one arm fails before its exposure is logged, a filter treats the arms unequally, or the weights changed.";
  if (isMismatch(counts.units, shares)) {
    return {
      status: "fail",
      message: `The arms got ${describeSplit(counts.units)} of units ${against}, too far off to be chance. ${causes}`,
    };
  }

  // The test latches along exposure time, so a fault that later traffic diluted is still caught.
  let running: number[] | undefined;
  for (const { hour, units } of counts.hours) {
    running = plus(running, units);
    if (isMismatch(running, shares)) {
      return {
        status: "fail",
        message: `By the hour from ${hour} UTC the arms had ${describeSplit(running)} of units ${against}. ${causes}`,
      };
    }
  }

  const parts = [
    ...byDay(counts),
    ...counts.slices.map(({ attribute, value, units }) => [`${attribute} = ${value}`, units] as const),
  ];
  const uneven = parts.filter(([, units]) => isMismatch(units, shares, parts.length));
  if (uneven.length > 0) {
    const places = formatList(uneven.slice(0, 5).map(([name, units]) => `${name} (${describeSplit(units)})`));
    return { status: "warn", message: `The split is sound overall, but far off in ${places}, ${against}.` };
  }
  const split = `The arms got ${describeSplit(counts.units)} of units ${against}`;
  return isSuspect(counts.units, shares)
    ? { status: "warn", message: `${split}. That is unusual, though short of proof. ${causes}` }
    : { status: "pass", message: `${split}, which is within chance.` };
}
