import type { Transaction } from "@/lib/platform/database";
import { type BeforeAndAfter, type CovariateSums, cupedSlope } from "@/lib/stats/covariates";
import { type Cell, cellOf, derive, query, type Source } from "./aggregates";

// Each of these takes a source of (slice, arm, y, d, x), as `unitValues` gives it.

/** Winsorises y. The cap comes from all arms together, so that it cannot depend on which arm a unit is in. */
export async function capValues(
  tx: Transaction,
  source: Source,
  quantile: number,
): Promise<{ source: Source; cap: number | null }> {
  const [found] = await query<{ cap: number | null }>(
    tx,
    derive(
      source,
      { quantile },
      (from, $) =>
        `SELECT percentile_disc(${$.quantile}::float8) WITHIN GROUP (ORDER BY y) AS cap FROM ${from} WHERE slice = 0`,
    ),
  );
  const { cap } = found!;
  return {
    cap,
    source: derive(
      source,
      { cap },
      (from, $) => `SELECT slice, arm, least(y, ${$.cap}::float8) AS y, d, x FROM ${from}`,
    ),
  };
}

export type Cuped = { source: Source; slopeIn: (slice: number) => number; controlIn: (slice: number) => CovariateSums };

/** Replaces y with y − θ(x − x̄), where θ and x̄ are those of the slice. A unit without an x has the mean. */
export async function adjustByCuped(tx: Transaction, source: Source): Promise<Cuped> {
  // An x that is the same for all would otherwise be left with rounding error, and θ would fit that.
  const centred = derive(
    source,
    {},
    (from) => `
      SELECT slice, arm, y, d,
        CASE WHEN min(x) OVER pooled < max(x) OVER pooled THEN coalesce(x - avg(x) OVER pooled, 0) ELSE 0 END AS x
      FROM ${from} WINDOW pooled AS (PARTITION BY slice)`,
  );
  const cells = await query<Cell & CovariateSums>(
    tx,
    derive(
      centred,
      {},
      (from) => `
        SELECT slice, arm, count(*)::int AS units, avg(y) AS "meanY",
          regr_sxx(y, x) AS "sumXX", regr_sxy(y, x) AS "sumXY", regr_syy(y, x) AS "sumYY"
        FROM ${from} GROUP BY slice, arm`,
    ),
  );
  const slopeIn = (slice: number): number => cupedSlope(cells.filter((cell) => cell.slice === slice));
  const slopes = JSON.stringify(Object.fromEntries(cells.map(({ slice }) => [slice, slopeIn(slice)])));
  return {
    slopeIn,
    controlIn: (slice) => cellOf(cells, slice, 0)!,
    source: derive(
      centred,
      { slopes },
      (from, $) => `SELECT slice, arm, y - x * (${$.slopes}::jsonb ->> slice::text)::float8 AS y, d FROM ${from}`,
    ),
  };
}

/** Each unit's own ratio in one cell, in order. */
export function listUnits(tx: Transaction, source: Source, { slice, arm }: Cell): Promise<BeforeAndAfter[]> {
  const where = `slice = ${slice} AND arm = ${arm} AND d > 0`;
  return query(
    tx,
    derive(source, {}, (from) => `SELECT y / d AS value, x AS before FROM ${from} WHERE ${where} ORDER BY 1, 2`),
  );
}
