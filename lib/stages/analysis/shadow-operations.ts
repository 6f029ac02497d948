import type { ShadowDefinition } from "@/lib/contracts/definition";
import type { Estimate, ShadowAnalysis } from "@/lib/contracts/record";
import type { Transaction } from "@/lib/platform/database";
import { criticalValue } from "@/lib/stats/distributions";
import { compareQuantiles } from "@/lib/stats/quantiles";
import { estimateRate, estimateRatio, type RatioSums } from "@/lib/stats/ratios";
import { cellOf, findQuantiles, NO_UNITS, sumRatios } from "./aggregates";

const PAIRS = "active_pair WHERE version_id = $1::uuid AND state <> 'excluded'";

async function sumOverUnits(tx: Transaction, versionId: string, y: string, d: string): Promise<RatioSums> {
  const sql = `
    SELECT 0 AS slice, 0 AS arm, sum(weight * ${y}) AS y, sum(weight * ${d}) AS d
    FROM ${PAIRS} AND ${y} IS NOT NULL AND ${d} IS NOT NULL GROUP BY unit`;
  return (await sumRatios(tx, { sql, values: [versionId] }))[0]?.sums ?? NO_UNITS;
}

/** A run that never reported counts as a failure, since nothing shows that it succeeded. */
async function errorRate(tx: Transaction, versionId: string, pairs: number, z: number): Promise<Estimate> {
  return estimateRate(await sumOverUnits(tx, versionId, "(candidate_status <> 'ok')::int", "1"), pairs, z);
}

async function costRatio(tx: Transaction, versionId: string, z: number): Promise<Estimate> {
  return estimateRatio(await sumOverUnits(tx, versionId, "candidate_cost_usd", "production_cost_usd"), z);
}

/** The sides are compared as if independent, which errs wide when slow requests are slow on both. */
async function p95LatencyIncrease(tx: Transaction, versionId: string, z: number): Promise<Estimate> {
  // A timeout without a latency is slower than anything measured; leaving it out would flatter its side.
  const side = (name: string, arm: number): string => `
    SELECT 0 AS slice, ${arm} AS arm, unit, weight, coalesce(${name}_latency_ms, 1e300) AS value
    FROM ${PAIRS} AND (${name}_latency_ms IS NOT NULL OR ${name}_status = 'timeout')`;
  const sql = `${side("production", 0)} UNION ALL ${side("candidate", 1)}`;
  const cells = await findQuantiles(tx, { sql, values: [versionId] }, 0.95, () => z);

  const [candidate, production] = [1, 0].map((arm) => cellOf(cells, 0, arm)?.interval);
  if (!candidate || !production || Math.max(candidate.upper, production.upper) >= 1e300)
    return { status: "insufficient_data" };
  const comparison = compareQuantiles(candidate, production);
  return comparison.status === "estimated" && comparison.lift
    ? { status: "estimated", ...comparison.lift }
    : { status: "invalid_data" };
}

export async function measureOperations(
  tx: Transaction,
  versionId: string,
  { policy, plan }: ShadowDefinition,
  pairs: number,
): Promise<ShadowAnalysis["operations"]> {
  const z = criticalValue(plan.alpha);
  return {
    ...(policy.maxErrorRate !== undefined && { errorRate: await errorRate(tx, versionId, pairs, z) }),
    ...(policy.maxP95LatencyIncrease !== undefined && {
      p95LatencyIncrease: await p95LatencyIncrease(tx, versionId, z),
    }),
    ...(policy.maxCostRatio !== undefined && { costRatio: await costRatio(tx, versionId, z) }),
  };
}
