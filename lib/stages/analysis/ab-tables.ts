import { type AbDefinition, eventsOf, type Metric, slicesOf } from "@/lib/contracts/definition";
import { durationMs } from "@/lib/contracts/primitives";
import type { Transaction } from "@/lib/platform/database";
import type { Source } from "./aggregates";

/**
 * Builds two tables that last for the transaction.
 * `unit`: one row a unit, as of its first exposure. `arm` is null for a unit seen in several.
 * `event`: each outcome, with how long after its unit's first exposure it came (null when either time is unknown).
 */
export async function buildAbTables(tx: Transaction, versionId: string, definition: AbDefinition): Promise<void> {
  const variants = definition.variants.map(({ key }) => key);
  const inSlice = slicesOf(definition).map(({ attribute, value }) => ({ [attribute]: value }));

  // Exposures at the same time are ordered by content, so that the order of a file cannot change a result.
  await tx.$executeRaw`
    CREATE TEMPORARY TABLE unit ON COMMIT DROP AS
    SELECT DISTINCT ON (unit) unit, time AS exposed_at, attributes,
      CASE WHEN min(variant) OVER same_unit = max(variant) OVER same_unit
        THEN array_position(${variants}::text[], variant) - 1 END AS arm,
      ARRAY[0] || ARRAY(
        SELECT number::int FROM jsonb_array_elements(${JSON.stringify(inSlice)}::jsonb) WITH ORDINALITY AS slice (test, number)
        WHERE attributes @> test
      ) AS slices
    FROM active_exposure WHERE version_id = ${versionId}::uuid
    WINDOW same_unit AS (PARTITION BY unit)
    ORDER BY unit, time, attributes DESC`;
  await tx.$executeRaw`ANALYZE unit`;

  await tx.$executeRaw`
    CREATE TEMPORARY TABLE event ON COMMIT DROP AS
    SELECT unit, name, value, time, arm, slices, date_part('epoch', time - exposed_at) * 1000 AS delay_ms
    FROM active_outcome LEFT JOIN unit USING (unit) WHERE version_id = ${versionId}::uuid`;
  await tx.$executeRaw`ANALYZE event`;
}

function windowMs({ window }: Metric): number {
  return window ? durationMs(window) : Number.MAX_SAFE_INTEGER;
}

/** For each event that some metric uses, the longest window in which it counts. */
export function longestWindows({ metrics }: AbDefinition): Record<string, number> {
  const byLength = metrics.toSorted((first, second) => windowMs(first) - windowMs(second));
  return Object.fromEntries(byLength.flatMap((metric) => eventsOf(metric).map((name) => [name, windowMs(metric)])));
}

const IN_WINDOW = "arm IS NOT NULL AND (delay_ms IS NULL OR delay_ms >= 0 AND delay_ms < $1::float8)";

/** A unit's numerator and denominator, from its events named $2 and $3. */
const REDUCTIONS = {
  proportion: { y: "max((value <> 0)::int)", d: "1", dWithoutEvents: 1 },
  mean: { y: "sum(value)", d: "1", dWithoutEvents: 1 },
  average: { y: "sum(value)", d: "count(*)", dWithoutEvents: 0 },
  ratio: { y: "sum(value) FILTER (WHERE name = $2)", d: "sum(value) FILTER (WHERE name = $3)", dWithoutEvents: 0 },
};

export function unitValues(metric: Exclude<Metric, { type: "quantile" }>): Source {
  const { y, d, dWithoutEvents } = REDUCTIONS[metric.type];
  return {
    sql: `
      SELECT unnest(slices) AS slice, arm, coalesce(y, 0)::float8 AS y, coalesce(d, ${dWithoutEvents})::float8 AS d
      FROM unit LEFT JOIN (
        SELECT unit, ${y} AS y, ${d} AS d FROM event WHERE name IN ($2, $3) AND ${IN_WINDOW} GROUP BY unit
      ) reduced USING (unit) WHERE arm IS NOT NULL`,
    values: [windowMs(metric), metric.event, eventsOf(metric).at(-1)],
  };
}

export function eventValues(metric: Metric): Source {
  return {
    sql: `SELECT unnest(slices) AS slice, arm, unit, value, 1::float8 AS weight FROM event WHERE name = $2 AND ${IN_WINDOW}`,
    values: [windowMs(metric), metric.event],
  };
}
