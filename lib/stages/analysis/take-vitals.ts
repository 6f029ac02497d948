import { eventsOf } from "@/lib/contracts/metric";
import { db, LONG_WORK, type Transaction } from "@/lib/platform/database";
import type { Vitals } from "@/lib/rules/health";
import { longestWindowMs } from "@/lib/rules/planning";
import { type AbVersion, runningLive } from "../lifecycle/live-runs";
import { readAborts } from "./ab-aborts";
import { countExposures } from "./ab-counts";
import { readSchedule } from "./ab-schedule";
import { sourcesOf } from "./ab-sources";
import { buildEventTable, buildUnitTable } from "./ab-tables";

/** Only rows inside an exposure's window count: others would keep a guardrail looking fresh while it is blind. */
function readFreshness(
  tx: Transaction,
  { id, definition, launchedAt }: AbVersion,
  now: Date,
): Promise<Vitals["events"]> {
  const events = [...new Set(definition.metrics.flatMap(eventsOf))];
  return tx.$queryRaw`
    SELECT event, CASE WHEN count(received_at) = count(*) THEN min(received_at) END AS "lastAt"
    FROM unnest(${events}::text[]) event CROSS JOIN unnest(${definition.variants.map(({ key }) => key)}::text[]) arm
    LEFT JOIN LATERAL (
      SELECT received_at FROM live_outcome
      WHERE name = event AND received_at BETWEEN ${launchedAt} AND ${now} AND unit_type = ${definition.unit} AND (
        SELECT date_part('epoch', live_outcome.time - min(live_exposure.time)) * 1000 FROM live_exposure
        WHERE version_id = ${id}::uuid AND unit = live_outcome.unit AND variant = arm
      ) BETWEEN 0 AND ${longestWindowMs(definition) || Number.MAX_SAFE_INTEGER}::float8
      ORDER BY received_at DESC LIMIT 1
    ) latest ON true GROUP BY event ORDER BY event`;
}

/** Measures a running live version. Of its outcomes it reads only those of the abort rules. */
export function takeVitals(versionId: string, now: Date): Promise<Vitals | null> {
  return db.$transaction(async (tx) => {
    const [version] = await runningLive(tx, { id: versionId });
    if (!version) return null;
    await tx.$executeRaw`SET LOCAL work_mem = '64MB'`;

    const { definition } = version;
    const rulesOnly = { ...definition, metrics: definition.metrics.filter(({ abort }) => abort) };
    const soFar = { cutoff: now, receivedBy: now, occasion: "stopped" } as const;
    const sources = await sourcesOf(tx, { ...version, definition: rulesOnly }, soFar);
    await buildUnitTable(tx, definition, sources);
    await buildEventTable(tx, sources);

    const [recent] = await tx.$queryRaw<[{ units: number }]>`
      SELECT count(*)::int AS units FROM unit WHERE arm IS NOT NULL AND exposed_at > ${now}::timestamptz - interval '1 day'`;
    return {
      counts: await countExposures(tx, version, now),
      unitsInLastDay: recent.units,
      events: await readFreshness(tx, version, now),
      aborts: await readAborts(tx, definition),
      schedule: await readSchedule(tx, version, now),
      looksTaken: await tx.record.count({ where: { versionId } }),
    };
  }, LONG_WORK);
}
