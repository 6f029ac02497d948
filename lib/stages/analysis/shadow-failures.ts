import { REVIEWER_FLAG } from "@/lib/contracts/checks";
import type { Side } from "@/lib/contracts/imports";
import type { ShadowDefinition } from "@/lib/contracts/shadow-definition";
import type { ShadowAnalysis } from "@/lib/contracts/shadow-record";
import type { Transaction } from "@/lib/platform/database";
import { criticalValue, exactLimits } from "@/lib/stats/distributions";
import { countFailures } from "../lifecycle/failures";
import type { LabelledPair } from "./shadow-preference";

export async function measureFailures(
  tx: Transaction,
  versionId: string,
  { checks = [], review, plan }: ShadowDefinition,
  pairs: LabelledPair[],
): Promise<Pick<ShadowAnalysis, "answerChecks" | "answered" | "critical">> {
  const [{ units: answeredUnits, ...answered }] = await tx.$queryRaw<[Record<Side | "units", number>]>`
    SELECT count(*) FILTER (WHERE production_status = 'ok')::int AS production,
      count(*) FILTER (WHERE candidate_status = 'ok')::int AS candidate,
      count(DISTINCT unit) FILTER (WHERE candidate_status = 'ok')::int AS units
    FROM active_pair WHERE version_id = ${versionId}::uuid AND state <> 'excluded'`;
  const failures = pairs.flatMap((pair) => pair.failures);
  const flags = failures.some(({ check }) => check === REVIEWER_FLAG) ? [{ key: REVIEWER_FLAG, critical: true }] : [];
  const answerChecks = [...checks, ...flags].map(({ key, critical }) => {
    const count = (wanted: Side): number =>
      failures.filter(({ check, side }) => check === key && side === wanted).length;
    return { key, critical, production: count("production"), candidate: count("candidate") };
  });

  // Without a critical check, only the pairs that reviewers saw could have shown a failure.
  const reviewedUnits =
    review.source === "queue" ? new Set(pairs.filter(({ label }) => label).map(({ unit }) => unit)).size : 0;
  const units = checks.some(({ critical }) => critical) ? answeredUnits : reviewedUnits;
  const counts = (await countFailures(tx, versionId)) ?? { confirmed: 0, awaiting: 0, dismissed: 0 };
  const isClear = units > 0 && counts.confirmed + counts.awaiting === 0;
  const upperRate = isClear ? exactLimits(0, units, criticalValue(plan.alpha)).upper : null;
  return { answerChecks, answered, critical: { ...counts, units, upperRate } };
}
