import type { Arrival, Health, LiveView } from "@/lib/contracts/health";
import { eventsReadBy } from "@/lib/contracts/metric";
import type { Version } from "@/lib/contracts/version";
import { db } from "@/lib/platform/database";
import { UNWATCHED_AFTER_MS } from "@/lib/platform/jobs";
import { settings } from "@/lib/platform/settings";
import { type AbVersion, isLaunchedAb } from "../lifecycle/live-runs";

/** A few exposures, the first outcome of each name and the latest rejections. Each is one step in an index. */
async function readArrivals({ id, definition, launchedAt }: AbVersion): Promise<Arrival[]> {
  const rows = await db.$queryRaw<(Omit<Arrival, "at"> & { at: Date })[]>`
    (SELECT format('Exposure of %s to %s', unit, variant) COLLATE "C" AS what, received_at AS at, NULL AS rejection
      FROM live_exposure WHERE version_id = ${id}::uuid ORDER BY unit LIMIT 3)
    UNION ALL
    (SELECT 'Exposure' || coalesce(' of ' || unit, ''), received_at, reason
      FROM refused_event WHERE version_id = ${id}::uuid ORDER BY received_at DESC LIMIT 3)
    UNION ALL
    SELECT outcomes.* FROM unnest(${eventsReadBy(definition.metrics)}::text[]) event, LATERAL (
      (SELECT format('Outcome %s, by %s', name, unit_type), received_at, NULL
        FROM live_outcome WHERE name = event AND received_at >= ${launchedAt} ORDER BY received_at LIMIT 1)
      UNION ALL
      (SELECT 'Outcome ' || name, received_at, reason
        FROM refused_event WHERE name = event AND received_at >= ${launchedAt} ORDER BY received_at DESC LIMIT 1)
    ) outcomes
    ORDER BY at, what`;
  return rows.map((row) => ({ ...row, at: row.at.toISOString() }));
}

/** Null unless the version is running on live traffic. */
export async function readLive(version: Version, now: Date): Promise<LiveView | null> {
  if (version.state !== "running" || !isLaunchedAb(version)) return null;
  const run = await db.liveRun.findUnique({ where: { versionId: version.id } });
  if (!run) return null;

  const health = run.health as Health | null;
  const watchedAt = health ? new Date(health.checkedAt) : version.launchedAt;
  return {
    url: settings().DOCKET_PUBLIC_URL,
    stage: run.stage,
    health,
    isUnwatched: now.getTime() - watchedAt.getTime() > UNWATCHED_AFTER_MS,
    arrivals: await readArrivals(version),
  };
}
