import { type MonitorDefinition, withoutExposure } from "@/lib/contracts/monitors";
import { durationMs } from "@/lib/contracts/primitives";
import { eventsWatchedBy, startOf } from "@/lib/rules/monitors";
import type { Monitor } from "../lifecycle/find-monitor";
import { unitValues } from "./ab-tables";
import { derive, type Source } from "./aggregates";

/** (period, unit, name, value, received_at, is_late): the monitor's events that were received between two times. */
export function arrivals({ definition, firstPeriod }: Monitor, from: Date, to: Date): Source {
  return {
    sql: `
      SELECT *, date_part('epoch', received_at) > (period + 1) * $1::float8 + $2::float8 AS is_late FROM (
        SELECT floor(date_part('epoch', time) / $1::float8)::int AS period, unit, name, value, received_at
        FROM live_outcome WHERE name = ANY($3::text[]) AND received_at BETWEEN $4 AND $5 AND unit_type = $6 AND time >= $7
      ) outcomes`,
    values: [
      durationMs(definition.period) / 1000,
      durationMs(definition.lateness) / 1000,
      eventsWatchedBy(definition),
      from,
      to,
      definition.unit,
      startOf(definition, firstPeriod),
    ],
  };
}

/** A query whose placeholders follow those of `first`, so that one statement can hold both. */
function numberedAfter(first: Source, { sql, values = [] }: Source): Required<Source> {
  const taken = first.values ?? [];
  return {
    sql: sql.replace(/\$(\d+)/g, (_, number: string) => `$${Number(number) + taken.length}`),
    values: [...taken, ...values],
  };
}

/** (period, denominator, value), for those of `periods` that hold the metric's own event. */
export function periodValues({ contract }: MonitorDefinition, events: Source, periods: number[]): Source {
  const counted = derive(
    events,
    { periods },
    (from, { periods }) => `SELECT * FROM ${from} WHERE NOT is_late AND period IN (SELECT unnest(${periods}::int[]))`,
  );
  const metric = withoutExposure(contract);
  if (metric.type === "quantile") {
    return derive(
      counted,
      { quantile: metric.quantile },
      (from, { quantile }) => `
        SELECT period, count(*) AS denominator, percentile_disc(${quantile}::float8) WITHIN GROUP (ORDER BY value) AS value
        FROM ${from} GROUP BY period`,
    );
  }

  // An A/B test's own reduction, over one arm. Each period is a slice, with the units that were seen in it.
  // PostgreSQL refuses a quotient that underflows, so a single tiny value could otherwise fail every round.
  return derive(
    numberedAfter(counted, unitValues({ ...metric, role: "diagnostic", abort: false })),
    { event: metric.event },
    (units, { event }) => `
      WITH event AS (
        SELECT period, period || ':' || unit AS unit, name, value, NULL::float8 AS delay_ms FROM (${counted.sql}) counted
      ), unit AS (
        SELECT unit, ARRAY[min(period)] AS slices, 0 AS arm, NULL::jsonb AS attributes FROM event GROUP BY unit
      )
      SELECT slice AS period, sum(d) AS denominator,
        CASE WHEN sum(d) < 1 THEN NULL WHEN abs(sum(y)) < 1e-200 THEN 0 ELSE sum(y) / sum(d) END AS value
      FROM ${units} GROUP BY slice HAVING slice IN (SELECT DISTINCT period FROM event WHERE name = ${event})`,
  );
}
