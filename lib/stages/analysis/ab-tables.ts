import type { AbDefinition } from "@/lib/contracts/ab-definition";
import { slicesOf } from "@/lib/contracts/definition";
import { eventsOf, type Metric } from "@/lib/contracts/metric";
import type { Transaction } from "@/lib/platform/database";
import { msOf } from "@/lib/rules/planning";
import type { AbSources } from "./ab-sources";
import { derive, LEAST_VALUE, query, type Source } from "./aggregates";

const FOREVER_MS = Number.MAX_SAFE_INTEGER;

/** SQL that is true when a unit's attributes meet, or fail, any of the rules in a parameter. */
export function anyRule(parameter: string, outcome: "holds" | "fails"): string {
  return `(${parameter}::jsonb <> '[]' AND EXISTS (
    SELECT FROM jsonb_array_elements(${parameter}::jsonb) rule
    WHERE coalesce(rule -> 'in' @> (attributes -> (rule ->> 'attribute')), false) = ${outcome === "holds"}
  ))`;
}

async function buildTable(tx: Transaction, name: string, { sql, values }: Source): Promise<void> {
  await query(tx, { sql: `CREATE TEMPORARY TABLE ${name} ON COMMIT DROP AS ${sql}`, values });
  await tx.$executeRawUnsafe(`ANALYZE ${name}`);
}

/** For the transaction, `unit`: one row a unit, as of its first exposure. `arm` is null unless it is 'analysed'. */
export function buildUnitTable(tx: Transaction, definition: AbDefinition, sources: AbSources): Promise<void> {
  const parameters = {
    variants: definition.variants.map(({ key }) => key),
    inSlice: JSON.stringify(slicesOf(definition).map(({ attribute, value }) => ({ [attribute]: value }))),
    eligibility: JSON.stringify(definition.eligibility),
    cutoff: sources.cutoff,
  };
  // Exposures at the same time are ordered by content, so that the order of a file cannot change a result.
  const units = derive(
    sources.exposures,
    parameters,
    (exposures, { variants, inSlice, eligibility, cutoff }) => `
      SELECT unit, exposed_at, attributes, state,
        CASE WHEN state = 'analysed' THEN array_position(${variants}::text[], variant) - 1 END AS arm,
        CASE WHEN state IN ('analysed', 'several_arms') THEN array_position(${variants}::text[], variant) - 1 END AS first_arm,
        ARRAY[0] || ARRAY(
          SELECT number::int FROM jsonb_array_elements(${inSlice}::jsonb) WITH ORDINALITY AS slice (test, number)
          WHERE attributes @> test
        ) AS slices
      FROM (
        SELECT DISTINCT ON (unit) unit, variant, time AS exposed_at, attributes,
          CASE WHEN time > ${cutoff}::timestamptz THEN 'after_cutoff'
            WHEN ${anyRule(eligibility, "fails")} THEN 'ineligible'
            WHEN min(variant) OVER same_unit <> max(variant) OVER same_unit THEN 'several_arms'
            WHEN off_hash THEN 'off_hash' ELSE 'analysed' END AS state
        FROM ${exposures}
        WINDOW same_unit AS (PARTITION BY unit)
        ORDER BY unit, time, attributes DESC
      ) first_exposure`,
  );
  return buildTable(tx, "unit", units);
}

/** Then `event`: each outcome, with how long after its unit's first exposure it came (null if a time is unknown). */
export function buildEventTable(tx: Transaction, { outcomes, periodEnd }: AbSources): Promise<void> {
  const events = derive(
    outcomes,
    { end: periodEnd },
    (from, { end }) => `
      SELECT unit, name, CASE WHEN abs(value) < ${LEAST_VALUE} THEN 0 ELSE value END AS value, time, is_overdue, state, arm,
        CASE WHEN time > ${end}::timestamptz THEN 'Infinity' ELSE date_part('epoch', time - exposed_at) * 1000 END AS delay_ms
      FROM ${from} LEFT JOIN unit USING (unit)`,
  );
  return buildTable(tx, "event", events);
}

function windowMs({ window }: Metric): number {
  return msOf(window) || FOREVER_MS;
}

/** How long before first exposure a metric reads its earlier value. Null if it reads none. */
function prePeriodMs({ prePeriod, covariate }: Metric): number | null {
  return msOf(prePeriod) || (covariate ? FOREVER_MS : null);
}

/** As JSON, for each event that some metric reads, the longest that any does so after and before first exposure. */
export function eventUses({ metrics }: AbDefinition): string {
  const uses = new Map<string, { name: string; window_ms: number; before_ms: number }>();
  const use = (name: string, after: number, before: number): void => {
    const { window_ms = 0, before_ms = 0 } = uses.get(name) ?? {};
    uses.set(name, { name, window_ms: Math.max(window_ms, after), before_ms: Math.max(before_ms, before) });
  };
  for (const metric of metrics) {
    const before = prePeriodMs(metric) ?? 0;
    for (const name of eventsOf(metric)) use(name, windowMs(metric), metric.covariate ? 0 : before);
    if (metric.covariate) use(metric.covariate, 0, before);
  }
  return JSON.stringify([...uses.values()]);
}

const IN_WINDOW = "(delay_ms IS NULL OR delay_ms >= 0 AND delay_ms < $1::float8)";
const NOT_EXCLUDED = `NOT ${anyRule("$2", "holds")}`;
const VALUE = "coalesce((value > $5::float8)::int, value)";

/** A unit's numerator and denominator, from its events named $3 and $4. */
const REDUCTIONS = {
  proportion: { y: `max((${VALUE} <> 0)::int)`, d: "1", dWithoutEvents: 1 },
  mean: { y: `sum(${VALUE})`, d: "1", dWithoutEvents: 1 },
  average: { y: `sum(${VALUE})`, d: "count(*)", dWithoutEvents: 0 },
  ratio: { y: `sum(${VALUE}) FILTER (WHERE name = $3)`, d: "sum(value) FILTER (WHERE name = $4)", dWithoutEvents: 0 },
};

export type RatioMetric = Exclude<Metric, { type: "quantile" }>;

/** (slice, arm, y, d, x), one row a unit and slice. `x` is the unit's value from before exposure, or null. */
export function unitValues(metric: RatioMetric): Source {
  const { y, d, dWithoutEvents } = REDUCTIONS[metric.type];
  const reduced = (when: string): string => `
    SELECT unit, slices, arm, coalesce(y, 0)::float8 AS y, coalesce(d, ${dWithoutEvents})::float8 AS d
    FROM unit LEFT JOIN (
      SELECT unit, ${y} AS y, ${d} AS d FROM event WHERE name IN ($3, $4) AND ${when} GROUP BY unit
    ) reduced USING (unit) WHERE unit.arm IS NOT NULL AND ${NOT_EXCLUDED}`;
  const above = metric.type === "ratio" ? undefined : metric.above;
  const values = [
    windowMs(metric),
    JSON.stringify(metric.exclude),
    metric.event,
    eventsOf(metric).at(-1),
    above ?? null,
  ];
  const select = `SELECT unnest(slices) AS slice, arm, y, d, x FROM (${reduced(IN_WINDOW)}) after_exposure`;

  const beforeMs = prePeriodMs(metric);
  if (beforeMs === null) return { sql: `${select}, (SELECT NULL::float8 AS x) nothing`, values };
  // A covariate in a file's row carries the time of that row's exposure, or none.
  const before = metric.covariate
    ? "SELECT unit, avg(value) AS x FROM event WHERE name = $7 AND coalesce(delay_ms, 0) BETWEEN -$6::float8 AND 0 GROUP BY unit"
    : `SELECT unit, y / nullif(d, 0) AS x FROM (${reduced("delay_ms < 0 AND delay_ms >= -$6::float8")}) totals`;
  return {
    sql: `${select} LEFT JOIN (${before}) before_exposure USING (unit)`,
    values: [...values, beforeMs, ...(metric.covariate ? [metric.covariate] : [])],
  };
}

export function eventValues(metric: Metric, arm: "arm" | "first_arm" = "arm"): Source {
  return {
    sql: `
      SELECT unnest(slices) AS slice, unit.${arm} AS arm, unit, value, 1::float8 AS weight
      FROM event JOIN unit USING (unit) WHERE name = $3 AND ${IN_WINDOW} AND unit.${arm} IS NOT NULL AND ${NOT_EXCLUDED}`,
    values: [windowMs(metric), JSON.stringify(metric.exclude), metric.event],
  };
}
