import type { Interval } from "@/lib/contracts/primitives";
import type { Transaction } from "@/lib/platform/database";
import { rankHalfWidth, type TailSums } from "@/lib/stats/quantiles";
import type { RatioSums } from "@/lib/stats/ratios";

/** A query and its parameters. Names and values from a definition are only ever parameters. */
export type Source = { sql: string; values?: unknown[] };

/** A query over `source`. `write` is given the source as a table, and a placeholder for each further parameter. */
export function derive<Name extends string>(
  { sql, values = [] }: Source,
  parameters: Record<Name, unknown>,
  write: (from: string, placeholders: Record<Name, string>) => string,
): Source {
  const placeholders = Object.keys(parameters).map((name, index) => [name, `$${values.length + index + 1}`]);
  return {
    sql: write(`(${sql}) source`, Object.fromEntries(placeholders) as Record<Name, string>),
    values: [...values, ...Object.values<unknown>(parameters)],
  };
}

export function query<Row>(tx: Transaction, { sql, values = [] }: Source): Promise<Row[]> {
  return tx.$queryRawUnsafe<Row[]>(sql, ...values);
}

/** One arm within one slice. Slice 0 is everyone. */
export type Cell = { slice: number; arm: number };

export function cellOf<Row extends Cell>(rows: Row[], slice: number, arm: number): Row | undefined {
  return rows.find((row) => row.slice === slice && row.arm === arm);
}

/** Smaller values count as 0: PostgreSQL refuses a product that underflows, and the analysis sums cubes. */
export const LEAST_VALUE = 1e-30;

export const NO_UNITS: RatioSums = {
  units: 0,
  unitsWithData: 0,
  unitsBelowZero: 0,
  sumY: 0,
  sumD: 0,
  sumD2: 0,
  sumE2: 0,
  sumE3: 0,
};

/** `source` gives (slice, arm, y, d), one row a unit. Residuals take a second pass, which keeps them exact. */
export async function sumRatios(
  tx: Transaction,
  { sql, values = [] }: Source,
): Promise<(Cell & { sums: RatioSums })[]> {
  const rows = await tx.$queryRawUnsafe<(Cell & RatioSums)[]>(
    `WITH source AS (${sql}),
     totals AS (SELECT slice, arm, count(*) AS n, sum(y) AS total_y, sum(d) AS total_d FROM source GROUP BY slice, arm),
     residuals AS (
       SELECT slice, arm, y, d, (n - 1) * (y - d * total_y / nullif(total_d, 0)) / nullif(total_d - d, 0) AS e
       FROM source JOIN totals USING (slice, arm)
     )
     SELECT slice, arm, count(*)::int AS units,
       count(*) FILTER (WHERE d > 0)::int AS "unitsWithData", count(*) FILTER (WHERE d < 0)::int AS "unitsBelowZero",
       sum(y) AS "sumY", sum(d) AS "sumD", sum(d * d) AS "sumD2",
       coalesce(sum(e * e), 0) AS "sumE2", coalesce(sum(e * e * e), 0) AS "sumE3"
     FROM residuals GROUP BY slice, arm`,
    ...values,
  );
  return rows.map(({ slice, arm, ...sums }) => ({ slice, arm, sums }));
}

export type QuantileCell = Cell & { sums: TailSums; interval: Interval | null };

/** `source` gives (slice, arm, unit, value, weight), one row a value. `zOf` is a slice's critical value. */
export async function findQuantiles(
  tx: Transaction,
  { sql, values = [] }: Source,
  quantile: number,
  zOf: (slice: number) => number,
): Promise<QuantileCell[]> {
  // A quantile is the smallest value whose rank reaches it: percentile_disc, with weights.
  await tx.$executeRawUnsafe(
    `CREATE TEMPORARY TABLE ranked AS
     SELECT *, sum(weight) OVER (PARTITION BY slice, arm ORDER BY value) / sum(weight) OVER (PARTITION BY slice, arm) AS rank
     FROM (${sql}) source`,
    ...values,
  );
  await tx.$executeRaw`ANALYZE ranked`;

  const tails = await tx.$queryRaw<(Cell & TailSums & { estimate: number })[]>`
    WITH points AS (SELECT slice, arm, min(value) AS estimate FROM ranked WHERE rank >= ${quantile}::float8 GROUP BY slice, arm),
    units AS (
      SELECT slice, arm, estimate, sum(weight) AS m, sum(weight * weight) AS m2,
        coalesce(sum(weight) FILTER (WHERE value > estimate), 0) AS a
      FROM ranked JOIN points USING (slice, arm) GROUP BY slice, arm, estimate, unit
    ), shares AS (
      SELECT *, sum(m) OVER cell AS total_m, sum(a) OVER cell AS total_a FROM units WINDOW cell AS (PARTITION BY slice, arm)
    )
    SELECT slice, arm, estimate, count(*)::int AS units, sum(m) ^ 2 / sum(m2) AS values, sum(a) AS "sumA", sum(a * a) AS "sumA2",
      coalesce(sum(((a - m * total_a / total_m) / nullif(total_m - m, 0)) ^ 2), 0) AS "sumResidual2"
    FROM shares GROUP BY slice, arm, estimate`;

  const widths = tails.map(({ slice, arm, ...sums }) => ({
    slice,
    arm,
    width: rankHalfWidth(sums, quantile, zOf(slice)),
  }));
  const limits = await tx.$queryRaw<(Cell & { lower: number; upper: number })[]>`
    SELECT slice, arm,
      min(value) FILTER (WHERE rank >= ${quantile}::float8 - width) AS lower,
      min(value) FILTER (WHERE rank >= ${quantile}::float8 + width) AS upper
    FROM ranked JOIN json_to_recordset(${JSON.stringify(widths)}::json) AS widths (slice int, arm int, width float8) USING (slice, arm)
    WHERE width IS NOT NULL GROUP BY slice, arm`;
  await tx.$executeRaw`DROP TABLE ranked`;

  return tails.map(({ slice, arm, estimate, ...sums }) => {
    const found = cellOf(limits, slice, arm);
    return { slice, arm, sums, interval: found ? { estimate, lower: found.lower, upper: found.upper } : null };
  });
}
