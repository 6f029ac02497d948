import type { AbDefinition } from "@/lib/contracts/ab-definition";
import { slicesOf } from "@/lib/contracts/definition";
import { eventsOf, type Metric } from "@/lib/contracts/metric";
import { durationMs } from "@/lib/contracts/primitives";
import type { Transaction } from "@/lib/platform/database";
import type { Source } from "./aggregates";

/** SQL that is true when a unit's attributes meet, or fail, any of the rules in a parameter. */
export function anyRule(parameter: string, outcome: "holds" | "fails"): string {
  return `(${parameter}::jsonb <> '[]' AND EXISTS (
    SELECT FROM jsonb_array_elements(${parameter}::jsonb) rule
    WHERE coalesce(rule -> 'in' @> (attributes -> (rule ->> 'attribute')), false) = ${outcome === "holds"}
  ))`;
}

/**
 * Builds two tables that last for the transaction.
 * `unit`: one row a unit, as of its first exposure. `arm` is null unless its `state` is 'analysed'.
 * `event`: each outcome, with how long after its unit's first exposure it came (null when either time is unknown).
 */
export async function buildAbTables(tx: Transaction, versionId: string, definition: AbDefinition): Promise<void> {
  const variants = definition.variants.map(({ key }) => key);
  const inSlice = slicesOf(definition).map(({ attribute, value }) => ({ [attribute]: value }));

  // Exposures at the same time are ordered by content, so that the order of a file cannot change a result.
  await tx.$executeRawUnsafe(
    `CREATE TEMPORARY TABLE unit ON COMMIT DROP AS
     SELECT unit, exposed_at, attributes, state,
       CASE WHEN state = 'analysed' THEN array_position($2::text[], variant) - 1 END AS arm,
       ARRAY[0] || ARRAY(
         SELECT number::int FROM jsonb_array_elements($3::jsonb) WITH ORDINALITY AS slice (test, number) WHERE attributes @> test
       ) AS slices
     FROM (
       SELECT DISTINCT ON (unit) unit, variant, time AS exposed_at, attributes,
         CASE WHEN ${anyRule("$4", "fails")} THEN 'ineligible'
           WHEN min(variant) OVER same_unit <> max(variant) OVER same_unit THEN 'several_arms' ELSE 'analysed' END AS state
       FROM active_exposure WHERE version_id = $1::uuid
       WINDOW same_unit AS (PARTITION BY unit)
       ORDER BY unit, time, attributes DESC
     ) first_exposure`,
    versionId,
    variants,
    JSON.stringify(inSlice),
    JSON.stringify(definition.eligibility),
  );
  await tx.$executeRaw`ANALYZE unit`;

  await tx.$executeRaw`
    CREATE TEMPORARY TABLE event ON COMMIT DROP AS
    SELECT unit, name, value, time, state, arm, date_part('epoch', time - exposed_at) * 1000 AS delay_ms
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

const IN_WINDOW = "(delay_ms IS NULL OR delay_ms >= 0 AND delay_ms < $1::float8)";
const INCLUDED = `unit.arm IS NOT NULL AND NOT ${anyRule("$2", "holds")}`;
const VALUE = "coalesce((value > $5::float8)::int, value)";

/** A unit's numerator and denominator, from its events named $3 and $4. */
const REDUCTIONS = {
  proportion: { y: `max((${VALUE} <> 0)::int)`, d: "1", dWithoutEvents: 1 },
  mean: { y: `sum(${VALUE})`, d: "1", dWithoutEvents: 1 },
  average: { y: `sum(${VALUE})`, d: "count(*)", dWithoutEvents: 0 },
  ratio: { y: `sum(${VALUE}) FILTER (WHERE name = $3)`, d: "sum(value) FILTER (WHERE name = $4)", dWithoutEvents: 0 },
};

export function unitValues(metric: Exclude<Metric, { type: "quantile" }>): Source {
  const { y, d, dWithoutEvents } = REDUCTIONS[metric.type];
  const above = metric.type === "ratio" ? undefined : metric.above;
  return {
    sql: `
      SELECT unnest(slices) AS slice, arm, coalesce(y, 0)::float8 AS y, coalesce(d, ${dWithoutEvents})::float8 AS d
      FROM unit LEFT JOIN (
        SELECT unit, ${y} AS y, ${d} AS d FROM event WHERE name IN ($3, $4) AND ${IN_WINDOW} GROUP BY unit
      ) reduced USING (unit) WHERE ${INCLUDED}`,
    values: [windowMs(metric), JSON.stringify(metric.exclude), metric.event, eventsOf(metric).at(-1), above ?? null],
  };
}

export function eventValues(metric: Metric): Source {
  return {
    sql: `
      SELECT unnest(slices) AS slice, unit.arm, unit, value, 1::float8 AS weight
      FROM event JOIN unit USING (unit) WHERE name = $3 AND ${IN_WINDOW} AND ${INCLUDED}`,
    values: [windowMs(metric), JSON.stringify(metric.exclude), metric.event],
  };
}
