import { eventsOf } from "@/lib/contracts/metric";
import type { Alert, MonitorDefinition, MonitorSummary, MonitorView, Point } from "@/lib/contracts/monitors";
import type { Actor } from "@/lib/contracts/people";
import { refuseIf } from "@/lib/contracts/refusal";
import { db } from "@/lib/platform/database";
import { UNWATCHED_AFTER_MS } from "@/lib/platform/jobs";
import { lastEndedPeriod, PERIODS_SHOWN, pointOf, stateOf } from "@/lib/rules/monitors";
import { whyNotRead } from "@/lib/rules/permissions";
import type { MonitorAlert } from "@/prisma/client/client";
import { findMonitor, type Monitor, refuseUnknownMonitor, toMonitor } from "../lifecycle/find-monitor";
import { runningLive } from "../lifecycle/live-runs";

const ALERTS_SHOWN = 50;

function toAlert({ raisedAt, cause, endedAt, ending }: MonitorAlert): Alert {
  return { raisedAt: raisedAt.toISOString(), cause, endedAt: endedAt?.toISOString() ?? null, ending };
}

async function summarise(monitors: Monitor[], now: Date): Promise<MonitorSummary[]> {
  const lastPeriods = monitors.flatMap(({ key, definition, measuredAt }) =>
    measuredAt ? { monitorKey: key, period: lastEndedPeriod(definition, measuredAt) } : [],
  );
  const [points, alerts] = await Promise.all([
    db.monitorPoint.findMany({ where: { OR: lastPeriods } }),
    db.monitorAlert.findMany({ where: { endedAt: null } }),
  ]);
  return monitors.map(({ key, definition, measuredAt }) => {
    const isOwn = ({ monitorKey }: { monitorKey: string }): boolean => monitorKey === key;
    const latest = measuredAt && pointOf(definition, lastEndedPeriod(definition, measuredAt), points.find(isOwn));
    const openAlert = alerts.filter(isOwn).map(toAlert)[0] ?? null;
    const isUnwatched = measuredAt !== null && now.getTime() - measuredAt.getTime() > UNWATCHED_AFTER_MS;
    const state = stateOf(latest, openAlert !== null, isUnwatched);
    return { definition, state, measuredAt: measuredAt?.toISOString() ?? null, isUnwatched, latest, openAlert };
  });
}

async function readPoints(monitor: Monitor, page: number): Promise<{ points: Point[]; pages: number }> {
  const { key: monitorKey, definition, firstPeriod, measuredAt } = monitor;
  if (!measuredAt) return { points: [], pages: 1 };
  // Silence counts from when the monitor was set up, or from its first event if that is earlier.
  const earliest = await db.monitorPoint.findFirst({ where: { monitorKey }, orderBy: { period: "asc" } });
  const first = Math.min(earliest?.period ?? Infinity, firstPeriod + PERIODS_SHOWN - 1);
  const last = lastEndedPeriod(definition, measuredAt);

  const to = last - (page - 1) * PERIODS_SHOWN;
  const from = Math.max(first, to - PERIODS_SHOWN + 1);
  const rows = await db.monitorPoint.findMany({ where: { monitorKey, period: { gte: from, lte: to } } });
  const stored = new Map(rows.map((row) => [row.period, row]));
  return {
    points: Array.from({ length: to - from + 1 }, (_, at) => pointOf(definition, from + at, stored.get(from + at))),
    pages: Math.max(1, Math.ceil((last - first + 1) / PERIODS_SHOWN)),
  };
}

async function experimentsMeasuring({ contract, unit }: MonitorDefinition): Promise<string[]> {
  const isShared = (event: string): boolean => eventsOf(contract).includes(event);
  return (await runningLive(db))
    .filter(({ definition }) => definition.unit === unit && definition.metrics.flatMap(eventsOf).some(isShared))
    .map(({ key }) => key);
}

/** Those that are firing come first. */
export async function listMonitors(actor: Actor, now: Date = new Date()): Promise<MonitorSummary[]> {
  refuseIf(whyNotRead(actor));
  const summaries = await summarise((await db.monitor.findMany({ orderBy: { key: "asc" } })).map(toMonitor), now);
  return summaries.sort((first, second) => Number(second.state === "firing") - Number(first.state === "firing"));
}

/** Reads what the worker has stored, and no event. */
export async function readMonitor(
  actor: Actor,
  { key, page }: { key: string; page: number },
  now: Date = new Date(),
): Promise<MonitorView> {
  refuseIf(whyNotRead(actor));
  const monitor = (await findMonitor(db, key)) ?? refuseUnknownMonitor(key);
  const where = { monitorKey: key };
  const [[summary], history, alerts, alertCount, experiments] = await Promise.all([
    summarise([monitor], now),
    readPoints(monitor, page),
    db.monitorAlert.findMany({ where, orderBy: { id: "desc" }, take: ALERTS_SHOWN }),
    db.monitorAlert.count({ where }),
    experimentsMeasuring(monitor.definition),
  ]);
  return { ...summary!, ...history, alerts: alerts.map(toAlert), alertCount, experiments };
}
