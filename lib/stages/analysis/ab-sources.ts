import type { AbDefinition } from "@/lib/contracts/ab-definition";
import { eventsReadBy } from "@/lib/contracts/metric";
import { MOST_CLOCK_LEAD_MS } from "@/lib/contracts/events";
import type { Transaction } from "@/lib/platform/database";
import type { Look } from "@/lib/rules/looks";
import { msOf } from "@/lib/rules/planning";
import type { AbVersion } from "../lifecycle/live-runs";
import type { Source } from "./aggregates";

/** The rows that one look reads. Its bounds are times as PostgreSQL reads them, and may be 'infinity'. */
export type AbSources = {
  /** (unit, variant, time, attributes, off_hash) */
  exposures: Source;
  /** (unit, name, value, time, is_overdue) */
  outcomes: Source;
  /** Units first exposed after this are left out. */
  cutoff: string;
  /** The end of a plan's duration, at which every window closes. */
  periodEnd: string;
};

function timeOrNever(ms: number): string {
  return Number.isFinite(ms) ? new Date(ms).toISOString() : "infinity";
}

function periodEndMs({ plan }: AbDefinition, start: Date | null): number {
  return plan.duration && start ? start.getTime() + msOf(plan.duration) : Infinity;
}

async function importedSources(tx: Transaction, { id, definition }: AbVersion): Promise<AbSources> {
  const [earliest] = definition.plan.duration
    ? await tx.$queryRaw<[{ time: Date | null }]>`
        SELECT min(time) AS time FROM active_exposure WHERE version_id = ${id}::uuid`
    : [];
  const periodEnd = timeOrNever(periodEndMs(definition, earliest?.time ?? null));
  return {
    exposures: { sql: "SELECT *, false AS off_hash FROM active_exposure WHERE version_id = $1::uuid", values: [id] },
    outcomes: { sql: "SELECT *, false AS is_overdue FROM active_outcome WHERE version_id = $1::uuid", values: [id] },
    cutoff: periodEnd,
    periodEnd,
  };
}

async function liveSources(
  tx: Transaction,
  { id, definition, launchedAt }: AbVersion,
  { cutoff, receivedBy, occasion }: Omit<Look, "number">,
): Promise<AbSources> {
  const latenessMs = msOf(definition.plan.lateness);
  const endMs = periodEndMs(definition, launchedAt);
  const isPlanned = occasion === "interim" || occasion === "last";
  // Every event up to the horizon has had its whole allowance, so how late each came cannot show in the record.
  const horizon = timeOrNever(isPlanned ? receivedBy.getTime() - latenessMs : Infinity);
  const exposures = {
    sql: "SELECT * FROM live_exposure WHERE version_id = $1::uuid AND received_at <= $2 AND time <= $3::timestamptz",
    values: [id, receivedBy, horizon],
  };

  const [earliest] = await tx.$queryRawUnsafe<[{ time: Date | null }]>(
    `SELECT min(time) AS time FROM (${exposures.sql}) exposures`,
    ...exposures.values,
  );
  const longestPrePeriodMs = Math.max(0, ...definition.metrics.map(({ prePeriod }) => msOf(prePeriod)));
  const sinceMs = Math.min(launchedAt.getTime(), earliest.time?.getTime() ?? Infinity) - longestPrePeriodMs;
  const outcomes = {
    sql: `
      SELECT *, received_at - time > $1::float8 * interval '1 ms' AS is_overdue FROM live_outcome
      WHERE name = ANY($2::text[]) AND received_at BETWEEN $3 AND $4
        AND unit_type = $5 AND time BETWEEN $6 AND $7::timestamptz`,
    values: [
      latenessMs,
      eventsReadBy(definition.metrics),
      new Date(sinceMs - MOST_CLOCK_LEAD_MS),
      receivedBy,
      definition.unit,
      new Date(sinceMs),
      horizon,
    ],
  };
  return {
    exposures,
    outcomes,
    cutoff: timeOrNever(isPlanned ? cutoff.getTime() : endMs),
    periodEnd: timeOrNever(endMs),
  };
}

export function sourcesOf(tx: Transaction, version: AbVersion, look: Omit<Look, "number">): Promise<AbSources> {
  return version.definition.traffic === "imported" ? importedSources(tx, version) : liveSources(tx, version, look);
}
