import type { ShadowDefinition } from "@/lib/contracts/shadow-definition";
import type { Estimate, Tally } from "@/lib/contracts/record-parts";
import type { ShadowAnalysis } from "@/lib/contracts/shadow-record";
import type { Transaction } from "@/lib/platform/database";
import { tally, TOLERATED_SHARE } from "@/lib/rules/quality/tallies";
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

/** Whether the pairs on which both sides answered give a measure. A figure from a chosen few would speak for none. */
async function coverageOf(
  tx: Transaction,
  versionId: string,
  column: string,
  name: string,
): Promise<{ tally: Tally; isEnough: boolean }> {
  const rows = await tx.$queryRawUnsafe<{ state: "given" | "missing"; count: number }[]>(
    `SELECT CASE WHEN production_${column} + candidate_${column} IS NULL THEN 'missing' ELSE 'given' END AS state, count(*)::int
     FROM ${PAIRS} AND state IN ('reviewable', 'identical') GROUP BY 1`,
    versionId,
  );
  const counted = tally(
    column,
    `${name} of answered pairs`,
    { given: "Given for both sides", missing: "Missing" },
    rows,
  );
  const missing = rows.find(({ state }) => state === "missing")?.count ?? 0;
  return { tally: counted, isEnough: missing <= TOLERATED_SHARE * counted.total };
}

export async function measureOperations(
  tx: Transaction,
  versionId: string,
  { policy, plan }: ShadowDefinition,
  pairs: number,
): Promise<Pick<ShadowAnalysis, "operations" | "tallies">> {
  const z = criticalValue(plan.alpha);
  const operations: ShadowAnalysis["operations"] = {};
  const tallies: Tally[] = [];
  const ifCovered = async (column: string, name: string, measure: typeof costRatio): Promise<Estimate> => {
    const coverage = await coverageOf(tx, versionId, column, name);
    tallies.push(coverage.tally);
    return coverage.isEnough ? measure(tx, versionId, z) : { status: "insufficient_data" };
  };

  if (policy.maxErrorRate !== undefined) operations.errorRate = await errorRate(tx, versionId, pairs, z);
  if (policy.maxP95LatencyIncrease !== undefined)
    operations.p95LatencyIncrease = await ifCovered("latency_ms", "Latency", p95LatencyIncrease);
  if (policy.maxCostRatio !== undefined) operations.costRatio = await ifCovered("cost_usd", "Cost", costRatio);
  return { operations, tallies };
}
