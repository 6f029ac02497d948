import type { Side } from "@/lib/contracts/imports";
import type { Estimate, Tally } from "@/lib/contracts/record-parts";
import type { ShadowAnalysis } from "@/lib/contracts/shadow-record";
import type { Transaction } from "@/lib/platform/database";
import { tally, TOLERATED_SHARE } from "@/lib/rules/quality/tallies";
import { compareQuantiles, difference } from "@/lib/stats/quantiles";
import { estimateRate, estimateRatio, type RatioSums } from "@/lib/stats/ratios";
import { cellOf, findQuantiles, LEAST_VALUE, NO_UNITS, sumRatios } from "./aggregates";

const PAIRS = "active_pair WHERE version_id = $1::uuid AND state <> 'excluded'";

async function sumOverUnits(tx: Transaction, versionId: string, y: string, d: string): Promise<RatioSums> {
  const sql = `
    SELECT 0 AS slice, 0 AS arm, sum(weight * ${y}) AS y, sum(weight * ${d}) AS d
    FROM ${PAIRS} AND ${y} IS NOT NULL AND ${d} IS NOT NULL GROUP BY unit`;
  return (await sumRatios(tx, { sql, values: [versionId] }))[0]?.sums ?? NO_UNITS;
}

type Measured = { estimate: Estimate; levels?: Record<Side, number> };

const IS_UNKNOWN = "state IN ('unknown', 'corrupted')";
const NOT_MEASURED: Measured = { estimate: { status: "insufficient_data" } };

/** A run that never reported is a failure in the upper limit alone: it keeps a boundary from passing, and fails none. */
async function errorRates(
  tx: Transaction,
  versionId: string,
  pairs: number,
  z: number,
): Promise<Record<"errorRate" | "errorRateChange", Measured>> {
  const exactly = async (condition: string): Promise<Estimate> =>
    estimateRate(await sumOverUnits(tx, versionId, `(${condition})::int`, "1"), pairs, z);
  const rateOf = async (condition: string): Promise<Estimate> => {
    const [least, most] = [
      await exactly(`${condition} AND NOT ${IS_UNKNOWN}`),
      await exactly(`${condition} OR ${IS_UNKNOWN}`),
    ];
    return least.status === "estimated" && most.status === "estimated"
      ? { ...least, upper: Math.max(least.upper, most.upper) }
      : least;
  };
  const candidate = await rateOf("candidate_status <> 'ok'");
  // Only the pairs in which one side alone failed say anything of the change.
  const worse = await rateOf("candidate_status <> 'ok' AND production_status = 'ok'");
  const better = await rateOf("candidate_status = 'ok' AND production_status <> 'ok'");
  if (candidate.status !== "estimated" || worse.status !== "estimated" || better.status !== "estimated")
    return { errorRate: { estimate: candidate }, errorRateChange: NOT_MEASURED };

  const change = difference(worse, better);
  const levels = { production: Math.max(0, candidate.estimate - change.estimate), candidate: candidate.estimate };
  return {
    errorRate: { estimate: candidate },
    errorRateChange: { estimate: { status: "estimated", ...change }, levels },
  };
}

async function costRatio(tx: Transaction, versionId: string, z: number): Promise<Measured> {
  const costOf = (side: Side): string =>
    `(CASE WHEN ${side}_cost_usd < ${LEAST_VALUE} THEN 0 ELSE ${side}_cost_usd END)`;
  const sums = await sumOverUnits(tx, versionId, costOf("candidate"), costOf("production"));
  const [row] = await tx.$queryRawUnsafe<{ weight: number }[]>(
    `SELECT sum(weight) AS weight FROM ${PAIRS} AND candidate_cost_usd + production_cost_usd IS NOT NULL HAVING count(*) > 0`,
    versionId,
  );
  return {
    estimate: estimateRatio(sums, z),
    levels: row && { production: sums.sumD / row.weight, candidate: sums.sumY / row.weight },
  };
}

/** The sides are compared as if independent, which errs wide when slow requests are slow on both. */
async function latencyIncrease(tx: Transaction, versionId: string, quantile: number, z: number): Promise<Measured> {
  // A timeout without a latency is slower than anything measured; leaving it out would flatter its side.
  const side = (name: string, arm: number): string => `
    SELECT 0 AS slice, ${arm} AS arm, unit, weight, coalesce(${name}_latency_ms, 1e300) AS value
    FROM ${PAIRS} AND (${name}_latency_ms IS NOT NULL OR ${name}_status = 'timeout')`;
  const sql = `${side("production", 0)} UNION ALL ${side("candidate", 1)}`;
  const cells = await findQuantiles(tx, { sql, values: [versionId] }, quantile, () => z);

  const [candidate, production] = [1, 0].map((arm) => cellOf(cells, 0, arm)?.interval);
  if (!candidate || !production || Math.max(candidate.upper, production.upper) >= 1e300) return NOT_MEASURED;
  const comparison = compareQuantiles(candidate, production);
  const lift = comparison.status === "estimated" && comparison.lift;
  return {
    estimate: lift ? { status: "estimated", ...lift } : { status: "invalid_data" },
    levels: { production: production.estimate, candidate: candidate.estimate },
  };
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
  pairs: number,
  z: number,
): Promise<Pick<ShadowAnalysis, "operations" | "levels" | "tallies">> {
  const latency = await coverageOf(tx, versionId, "latency_ms", "Latency");
  const cost = await coverageOf(tx, versionId, "cost_usd", "Cost");
  const measured = Object.entries<Measured>({
    ...(await errorRates(tx, versionId, pairs, z)),
    p50LatencyIncrease: latency.isEnough ? await latencyIncrease(tx, versionId, 0.5, z) : NOT_MEASURED,
    p95LatencyIncrease: latency.isEnough ? await latencyIncrease(tx, versionId, 0.95, z) : NOT_MEASURED,
    costRatio: cost.isEnough ? await costRatio(tx, versionId, z) : NOT_MEASURED,
  });
  return {
    operations: Object.fromEntries(measured.map(([key, { estimate }]) => [key, estimate])),
    levels: Object.fromEntries(measured.flatMap(([key, { levels }]) => (levels ? [[key, levels]] : []))),
    tallies: [latency.tally, cost.tally],
  };
}
