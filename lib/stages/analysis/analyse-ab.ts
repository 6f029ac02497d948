import type { AbDefinition } from "@/lib/contracts/ab-definition";
import type { AbAnalysis } from "@/lib/contracts/ab-record";
import type { Transaction } from "@/lib/platform/database";
import { checkAbData } from "@/lib/rules/quality/ab-checks";
import { tallyAb } from "@/lib/rules/quality/ab-counts";
import { unreliableEvents } from "@/lib/rules/quality/outcomes";
import { plannedShares } from "@/lib/rules/planning";
import { recommendAb } from "@/lib/rules/recommend-ab";
import { sum } from "@/lib/stats/arithmetic";
import { countAb } from "./ab-counts";
import { findEffects } from "./ab-findings";
import { buildAbTables } from "./ab-tables";

export async function analyseAb(
  tx: Transaction,
  versionId: string,
  definition: AbDefinition,
  stoppedAt: Date,
): Promise<AbAnalysis> {
  await buildAbTables(tx, versionId, definition);
  const counts = await countAb(tx, definition, stoppedAt);
  const checks = checkAbData(definition, counts);
  const findings = await findEffects(tx, definition, {
    withhold: checks.some(({ status }) => status === "fail"),
    unreliable: unreliableEvents(definition, counts),
  });
  const { recommendation, actions } = recommendAb(definition, checks, findings, counts.exposureDays);

  const named = (units: number[]): Record<string, number> =>
    Object.fromEntries(definition.variants.map(({ key }, arm) => [key, units[arm]!]));
  return {
    kind: "ab",
    definition,
    checks,
    recommendation,
    tallies: tallyAb(counts),
    units: named(counts.units),
    exposureDays: counts.exposureDays,
    arms: definition.variants.map(({ key }, arm) => ({
      variant: key,
      share: counts.units[arm]! / (sum(counts.units, Number) || 1),
      plannedShare: plannedShares(definition)[arm]!,
      action: actions.get(key) ?? null,
    })),
    segments: counts.slices.map((slice) => ({ ...slice, units: named(slice.units) })),
    findings,
  };
}
