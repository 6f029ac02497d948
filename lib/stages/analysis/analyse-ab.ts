import type { AbAnalysis } from "@/lib/contracts/ab-record";
import { durationMs } from "@/lib/contracts/primitives";
import type { Provenance } from "@/lib/contracts/record";
import type { Transaction } from "@/lib/platform/database";
import { hasFired } from "@/lib/rules/aborts";
import { noteEffects } from "@/lib/rules/effect-notes";
import { endingOf, looksAhead, scorePrimary } from "@/lib/rules/look-history";
import { boundariesOf } from "@/lib/rules/looks";
import { alphaPerTreatment, msOf, plannedShares } from "@/lib/rules/planning";
import { checkAbData } from "@/lib/rules/quality/ab-checks";
import { exposureSpanMs, tallyAb } from "@/lib/rules/quality/ab-counts";
import { unreliableEvents } from "@/lib/rules/quality/outcomes";
import { recommendAb } from "@/lib/rules/recommend-ab";
import { sum } from "@/lib/stats/arithmetic";
import type { AbVersion } from "../lifecycle/live-runs";
import { readAborts } from "./ab-aborts";
import { countExposures, countOutcomes } from "./ab-counts";
import { findEffects } from "./ab-findings";
import type { AbLook } from "./ab-schedule";
import { sourcesOf } from "./ab-sources";
import { buildEventTable, buildUnitTable } from "./ab-tables";

/** Clocks differ, so an exposure this shortly before the launch does not show that the data came before the plan. */
const CLOCK_SKEW_MS = 300_000;

export async function analyseAb(
  tx: Transaction,
  version: AbVersion,
  look: AbLook,
): Promise<AbAnalysis & Pick<Provenance, "look" | "retrospective">> {
  const { definition, launchedAt } = version;
  const { plan, variants, traffic } = definition;
  const { number, cutoff, receivedBy, occasion, earlier } = look;

  const sources = await sourcesOf(tx, version, look);
  await buildUnitTable(tx, definition, sources);
  await buildEventTable(tx, sources);
  const counts = {
    ...(await countExposures(tx, version, receivedBy)),
    ...(await countOutcomes(tx, version, receivedBy)),
  };
  const checks = checkAbData(definition, counts, occasion);

  const units = sum(counts.units, Number);
  const spanMs = exposureSpanMs(counts);
  const runtimeMs = traffic === "imported" ? spanMs : Math.max(0, cutoff.getTime() - launchedAt.getTime());
  const elapsed = occasion === "last" ? 1 : (runtimeMs ?? 0) / msOf(plan.duration);
  const information = plan.duration ? Math.min(1, elapsed) : units / plan.units!;
  const boundaryFor = (alpha: number): number =>
    boundariesOf(definition, [...earlier.map((each) => each.information), information], alpha, occasion === "last").at(
      -1,
    )!;

  const findings = await findEffects(tx, definition, {
    withhold: checks.some(({ status }) => status === "fail"),
    unreliable: unreliableEvents(definition, counts),
    boundaryFor,
  });
  // The watch may not have seen these incidents yet, and a record must not depend on which ran first.
  const isUnwatched = traffic !== "imported" && look.aborts.length === 0;
  const aborts = isUnwatched ? (await readAborts(tx, definition)).filter(hasFired) : look.aborts;
  const outcome = { ...look, occasion: aborts.length > 0 ? "aborted" : occasion } as const;
  const { recommendation, actions } = recommendAb(definition, {
    checks,
    findings,
    aborts,
    occasion: outcome.occasion,
    runtimeMs,
  });
  const { action } = recommendation;
  const ending = endingOf(outcome, action);
  const boundary = boundaryFor(alphaPerTreatment(definition));
  const primary = scorePrimary(definition, findings, boundary);
  const looks = [...earlier, { number, cutoff: cutoff.toISOString(), units, information, boundary, action, primary }];

  const named = (byArm: number[]): Record<string, number> =>
    Object.fromEntries(variants.map(({ key }, arm) => [key, byArm[arm]!]));
  return {
    kind: "ab",
    definition,
    look: { number, final: ending !== "ongoing", cutoff: cutoff.toISOString() },
    retrospective:
      traffic === "imported" || Number(counts.earliestExposure ?? Infinity) < launchedAt.getTime() - CLOCK_SKEW_MS,
    checks,
    recommendation,
    tallies: tallyAb(counts),
    units: named(counts.units),
    exposureDays: spanMs === null ? null : spanMs / durationMs("1d"),
    arms: variants.map(({ key }, arm) => ({
      variant: key,
      share: counts.units[arm]! / (units || 1),
      plannedShare: plannedShares(definition)[arm]!,
      action: actions.get(key) ?? null,
    })),
    segments: counts.slices.map((slice) => ({ ...slice, units: named(slice.units) })),
    findings,
    ending,
    notes: noteEffects(definition, findings, ending),
    looks,
    looksAhead: outcome.occasion === "interim" ? looksAhead(definition, looks) : [],
    aborts,
  };
}
