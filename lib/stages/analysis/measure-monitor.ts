import { MOST_CLOCK_LEAD_MS } from "@/lib/contracts/events";
import { db, LONG_WORK, type Transaction } from "@/lib/platform/database";
import { lastEndedPeriod, startOf } from "@/lib/rules/monitors";
import { lockMonitor, type Monitor } from "../lifecycle/find-monitor";
import { derive, query } from "./aggregates";
import { arrivals, periodValues } from "./monitor-queries";

/** Events are stamped before they are committed, so each round looks again at this much of the one before. */
const OVERLAP_MS = 30_000;

/** Marks the periods for which events have come since the last round, and counts those that came too late. */
async function noteArrivals(tx: Transaction, monitor: Monitor, now: Date): Promise<void> {
  const { key, definition, firstPeriod, measuredAt } = monitor;
  const fromMs = measuredAt
    ? measuredAt.getTime() - OVERLAP_MS
    : startOf(definition, firstPeriod).getTime() - MOST_CLOCK_LEAD_MS;
  // Late events in the overlap are left to the next round, so that each counts once.
  const noting = derive(
    arrivals(monitor, new Date(fromMs), now),
    { key, nextFrom: new Date(now.getTime() - OVERLAP_MS) },
    (events, { key, nextFrom }) => `
      INSERT INTO monitor_point AS point (monitor_key, period, first_received_at, is_due, late_events)
      SELECT ${key}::text, period, min(received_at) FILTER (WHERE NOT is_late), NOT bool_and(is_late),
        count(*) FILTER (WHERE is_late AND received_at < ${nextFrom}::timestamptz)
      FROM ${events} GROUP BY period
      ON CONFLICT (monitor_key, period) DO UPDATE SET
        first_received_at = least(point.first_received_at, excluded.first_received_at),
        is_due = point.is_due OR excluded.is_due, late_events = point.late_events + excluded.late_events`,
  );
  await query(tx, noting);
}

/** Computes the marked periods that have ended, each from all of its events: units and quantiles do not add up. */
async function computeDuePoints(tx: Transaction, monitor: Monitor, now: Date): Promise<void> {
  const where = { monitorKey: monitor.key, isDue: true, period: { lte: lastEndedPeriod(monitor.definition, now) } };
  const due = await tx.monitorPoint.findMany({ where });
  if (due.length === 0) return;

  const from = new Date(due.reduce((ms, point) => Math.min(ms, point.firstReceivedAt!.getTime()), Infinity));
  const periods = due.map(({ period }) => period);
  const storing = derive(
    periodValues(monitor.definition, arrivals(monitor, from, now), periods),
    { key: monitor.key },
    (values, { key }) => `
      UPDATE monitor_point point SET denominator = source.denominator, value = source.value
      FROM ${values} WHERE monitor_key = ${key} AND point.period = source.period`,
  );
  await query(tx, storing);
  await tx.monitorPoint.updateMany({ where, data: { isDue: false } });
}

/** Brings a monitor's points up to date. It reads no exposure, so it cannot tell one arm from another. */
export function measureMonitor(key: string, now: Date): Promise<void> {
  return db.$transaction(async (tx) => {
    const monitor = await lockMonitor(tx, key);
    if (!monitor || (monitor.measuredAt && monitor.measuredAt > now)) return;
    await tx.$executeRaw`SET LOCAL work_mem = '64MB'`;
    // The planner takes the newest events for a handful, and would join a busy hour's units in quadratic time.
    await tx.$executeRaw`SET LOCAL enable_nestloop = off`;

    await noteArrivals(tx, monitor, now);
    await computeDuePoints(tx, monitor, now);
    await tx.monitor.update({ where: { key }, data: { measuredAt: now } });
  }, LONG_WORK);
}
