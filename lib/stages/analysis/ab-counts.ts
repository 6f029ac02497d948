import type { AbDefinition } from "@/lib/contracts/ab-definition";
import { slicesOf } from "@/lib/contracts/definition";
import { eventsOf, eventsReadBy } from "@/lib/contracts/metric";
import type { Transaction } from "@/lib/platform/database";
import { longestWindowMs, msOf } from "@/lib/rules/planning";
import type { ExposureCounts, OutcomeCounts, Refusals } from "@/lib/rules/quality/ab-counts";
import type { AbVersion } from "../lifecycle/live-runs";
import { anyRule, eventUses } from "./ab-tables";

// All that the quality checks need, from the tables `unit` and `event`. None of it is an effect.

type ArmCount<Group> = { group: Group; arm: number; units: number };

/** An outcome this shortly before its exposure suggests that the exposure is logged too late. */
const JUST_BEFORE_MS = 60_000;

function byArm<Group>(rows: ArmCount<Group>[], arms: number): Map<Group, number[]> {
  const groups = new Map<Group, number[]>();
  for (const { group, arm, units } of rows) {
    groups.set(group, (groups.get(group) ?? Array<number>(arms).fill(0)).with(arm, units));
  }
  return groups;
}

export async function countExposures(
  tx: Transaction,
  { id, definition }: AbVersion,
  receivedBy: Date,
): Promise<ExposureCounts> {
  const arms = definition.variants.length;
  const windowMs = longestWindowMs(definition);
  const slices = await tx.$queryRaw<ArmCount<number>[]>`
    SELECT unnest(slices) AS group, arm, count(*)::int AS units FROM unit WHERE arm IS NOT NULL GROUP BY 1, 2`;
  const hours = await tx.$queryRaw<ArmCount<string>[]>`
    SELECT to_char(hour, 'YYYY-MM-DD HH24:00') AS group, arm, units FROM (
      SELECT date_trunc('hour', exposed_at) AS hour, arm, count(*)::int AS units
      FROM unit WHERE arm IS NOT NULL AND exposed_at IS NOT NULL GROUP BY 1, 2
    ) hours ORDER BY hour`;
  const states = await tx.$queryRaw<{ state: string; count: number }[]>`
    SELECT state, count(*)::int FROM unit GROUP BY state`;
  const [times] = await tx.$queryRaw<
    [Pick<ExposureCounts, "untimed" | "interrupted" | "earliestExposure" | "latestExposure">]
  >`
    SELECT min(exposed_at) AS "earliestExposure", max(exposed_at) AS "latestExposure",
      count(*) FILTER (WHERE exposed_at IS NULL)::int AS untimed,
      count(*) FILTER (WHERE ${windowMs > 0} AND exposed_at > ${new Date(receivedBy.getTime() - windowMs)})::int AS interrupted
    FROM unit WHERE state <> 'after_cutoff'`;

  const needed = [...definition.eligibility, ...definition.segments].map(({ attribute }) => attribute);
  const lacking = await tx.$queryRaw<ExposureCounts["lacking"]>`
    SELECT attribute, count(*)::int AS units FROM unit, unnest(${[...new Set(needed)]}::text[]) attribute
    WHERE state <> 'after_cutoff' AND attributes -> attribute IS NULL GROUP BY 1 ORDER BY 1`;
  // A unit whose exposure was put right and sent again is not missing.
  const [refusedUnits] = await tx.$queryRaw<[Refusals]>`
    SELECT count(DISTINCT coalesce(unit, digest))::int AS count, mode() WITHIN GROUP (ORDER BY reason) AS reason
    FROM refused_event WHERE version_id = ${id}::uuid AND received_at <= ${receivedBy}
      AND NOT EXISTS (SELECT FROM unit WHERE unit.unit = refused_event.unit)`;

  const unitsBySlice = byArm(slices, arms);
  const unitsIn = (slice: number): number[] => unitsBySlice.get(slice) ?? Array<number>(arms).fill(0);
  const inState = (name: string): number => states.find(({ state }) => state === name)?.count ?? 0;
  return {
    ...times,
    units: unitsIn(0),
    inSeveralArms: inState("several_arms"),
    offHash: inState("off_hash"),
    ineligible: inState("ineligible"),
    afterCutoff: inState("after_cutoff"),
    slices: slicesOf(definition).map((slice, index) => ({ ...slice, units: unitsIn(index + 1) })),
    hours: [...byArm(hours, arms)].map(([hour, counts]) => ({ hour, units: counts })),
    lacking,
    refusedUnits,
  };
}

async function countExclusions(tx: Transaction, { metrics }: AbDefinition): Promise<OutcomeCounts["exclusions"]> {
  const exclusions: OutcomeCounts["exclusions"] = [];
  for (const metric of metrics.filter(({ exclude }) => exclude.length > 0)) {
    const query = `SELECT count(*)::int FROM unit WHERE arm IS NOT NULL AND ${anyRule("$1", "holds")}`;
    const [{ count }] = await tx.$queryRawUnsafe<[{ count: number }]>(query, JSON.stringify(metric.exclude));
    exclusions.push({ metric, count });
  }
  return exclusions;
}

export async function countOutcomes(
  tx: Transaction,
  { definition, launchedAt }: AbVersion,
  receivedBy: Date,
): Promise<OutcomeCounts> {
  const { metrics, plan, traffic } = definition;
  const uses = eventUses(definition);
  const completeUntil = traffic === "imported" ? null : new Date(receivedBy.getTime() - msOf(plan.lateness));

  const outcomes = await tx.$queryRaw<OutcomeCounts["outcomes"]>`
    SELECT to_char(day, 'YYYY-MM-DD') AS day, name AS event, state, count, overdue, "justBefore" FROM (
      SELECT time::date AS day, name,
        CASE WHEN window_ms IS NULL THEN 'unused' WHEN state IS NULL THEN 'unexposed' WHEN state <> 'analysed' THEN state
          WHEN delay_ms < 0 AND delay_ms >= -before_ms OR window_ms = 0 AND coalesce(delay_ms, 0) = 0 THEN 'prior'
          WHEN delay_ms < 0 THEN 'early' WHEN delay_ms >= window_ms THEN 'late' ELSE 'counted' END AS state,
        count(*)::int, count(*) FILTER (WHERE is_overdue)::int AS overdue,
        count(*) FILTER (WHERE window_ms > 0 AND delay_ms < 0 AND delay_ms >= ${-JUST_BEFORE_MS}::float8)::int AS "justBefore"
      FROM event LEFT JOIN json_to_recordset(${uses}::json) AS uses (name text, window_ms float8, before_ms float8) USING (name)
      GROUP BY 1, 2, 3
    ) days`;
  const coverage = await tx.$queryRaw<OutcomeCounts["coverage"]>`
    SELECT name AS event, arm, count(DISTINCT unit)::int AS units, bool_or(value = 0) AS "hasZero"
    FROM event JOIN json_to_recordset(${uses}::json) AS uses (name text, window_ms float8) USING (name)
    WHERE arm IS NOT NULL AND (delay_ms IS NULL OR delay_ms >= 0 AND delay_ms < window_ms) GROUP BY 1, 2`;

  const guarding = metrics.filter(({ role }) => role === "guardrail").flatMap(eventsOf);
  const silences = await tx.$queryRaw<OutcomeCounts["silences"]>`
    SELECT name AS event, since, count(*) FILTER (WHERE exposed_at <= since)::int AS "unitsBefore",
      count(*) FILTER (WHERE exposed_at > since AND exposed_at <= coalesce(${completeUntil}::timestamptz, 'infinity'))::int AS "unitsSince"
    FROM unit, (
      SELECT name, max(time) AS since FROM event WHERE arm IS NOT NULL AND name = ANY(${guarding}::text[]) GROUP BY name
    ) latest WHERE arm IS NOT NULL AND since IS NOT NULL GROUP BY 1, 2`;

  // A repeat cannot change a proportion, and a repeated zero adds nothing to a total.
  const summed = metrics.filter(({ type }) => type !== "proportion").flatMap(eventsOf);
  const [twins] = await tx.$queryRaw<[OutcomeCounts["twins"]]>`
    SELECT coalesce(sum(copies - 1), 0)::int AS count, coalesce(sum(copies), 0)::int AS among FROM (
      SELECT count(*) AS copies FROM event
      WHERE arm IS NOT NULL AND time IS NOT NULL AND value <> 0 AND name = ANY(${summed}::text[])
      GROUP BY unit, name, time, value
    ) alike`;

  const streamed = traffic === "imported" ? [] : eventsReadBy(metrics);
  const [refusedOutcomes] = await tx.$queryRaw<[Refusals]>`
    SELECT count(*)::int, mode() WITHIN GROUP (ORDER BY reason) AS reason FROM refused_event
    WHERE name = ANY(${streamed}::text[]) AND received_at BETWEEN ${launchedAt} AND ${receivedBy}`;

  const exclusions = await countExclusions(tx, definition);
  return { outcomes, coverage, silences, twins, refusedOutcomes, exclusions, completeUntil };
}
