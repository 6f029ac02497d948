import type { AbDefinition } from "@/lib/contracts/ab-definition";
import { slicesOf } from "@/lib/contracts/definition";
import { durationMs } from "@/lib/contracts/primitives";
import type { Transaction } from "@/lib/platform/database";
import type { AbCounts } from "@/lib/rules/quality/ab-counts";
import { anyRule, longestWindows } from "./ab-tables";

type ArmCount<Group> = { group: Group; arm: number; units: number };

function byArm<Group>(rows: ArmCount<Group>[], arms: number): Map<Group, number[]> {
  const groups = new Map<Group, number[]>();
  for (const { group, arm, units } of rows) {
    groups.set(group, (groups.get(group) ?? Array<number>(arms).fill(0)).with(arm, units));
  }
  return groups;
}

/** Counts, from the tables of `buildAbTables`, all that the quality checks need. None of it is an effect. */
export async function countAb(tx: Transaction, definition: AbDefinition, stoppedAt: Date): Promise<AbCounts> {
  const arms = definition.variants.length;
  const windows = longestWindows(definition);
  const longestWindowMs = Math.max(0, ...definition.metrics.map(({ window }) => (window ? durationMs(window) : 0)));

  const slices = await tx.$queryRaw<ArmCount<number>[]>`
    SELECT unnest(slices) AS group, arm, count(*)::int AS units FROM unit WHERE arm IS NOT NULL GROUP BY 1, 2`;
  const hours = await tx.$queryRaw<ArmCount<string>[]>`
    SELECT to_char(exposed_at, 'YYYY-MM-DD HH24:00') AS group, arm, count(*)::int AS units
    FROM unit WHERE arm IS NOT NULL AND exposed_at IS NOT NULL GROUP BY 1, 2 ORDER BY 1`;
  const [units] = await tx.$queryRaw<
    [Pick<AbCounts, "inSeveralArms" | "ineligible" | "untimed" | "interrupted" | "exposureDays">]
  >`
    SELECT count(*) FILTER (WHERE state = 'several_arms')::int AS "inSeveralArms",
      count(*) FILTER (WHERE state = 'ineligible')::int AS ineligible,
      date_part('epoch', max(exposed_at) - min(exposed_at)) / 86400 AS "exposureDays",
      count(*) FILTER (WHERE exposed_at IS NULL)::int AS untimed,
      count(*) FILTER (WHERE ${longestWindowMs > 0} AND exposed_at > ${new Date(stoppedAt.getTime() - longestWindowMs)})::int AS interrupted
    FROM unit`;
  const outcomes = await tx.$queryRaw<AbCounts["outcomes"]>`
    SELECT to_char(time, 'YYYY-MM-DD') AS day, count(*)::int AS count,
      CASE WHEN window_ms IS NULL THEN 'unused' WHEN state IS NULL THEN 'unexposed' WHEN state <> 'analysed' THEN state
        WHEN delay_ms < 0 THEN 'early' WHEN delay_ms >= window_ms::float8 THEN 'late' ELSE 'counted' END AS state
    FROM event LEFT JOIN json_each_text(${JSON.stringify(windows)}::json) AS windows (name, window_ms) USING (name)
    GROUP BY 1, 3`;

  const coverage = await tx.$queryRaw<AbCounts["coverage"]>`
    SELECT name AS event, arm, count(DISTINCT unit)::int AS units, bool_or(value = 0) AS "hasZero"
    FROM event JOIN json_each_text(${JSON.stringify(windows)}::json) AS windows (name, window_ms) USING (name)
    WHERE arm IS NOT NULL AND (delay_ms IS NULL OR delay_ms >= 0 AND delay_ms < window_ms::float8) GROUP BY 1, 2`;

  const exclusions: AbCounts["exclusions"] = [];
  for (const metric of definition.metrics.filter(({ exclude }) => exclude.length > 0)) {
    const query = `SELECT count(*)::int FROM unit WHERE arm IS NOT NULL AND ${anyRule("$1", "holds")}`;
    const [{ count }] = await tx.$queryRawUnsafe<[{ count: number }]>(query, JSON.stringify(metric.exclude));
    exclusions.push({ metric, count });
  }

  const unitsBySlice = byArm(slices, arms);
  const unitsIn = (slice: number): number[] => unitsBySlice.get(slice) ?? Array<number>(arms).fill(0);
  return {
    ...units,
    units: unitsIn(0),
    slices: slicesOf(definition).map((slice, index) => ({ ...slice, units: unitsIn(index + 1) })),
    hours: [...byArm(hours, arms)].map(([hour, counts]) => ({ hour, units: counts })),
    outcomes,
    coverage,
    exclusions,
  };
}
