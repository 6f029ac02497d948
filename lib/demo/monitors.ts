import { listPeople } from "@/lib/accounts/people";
import { MonitorSettings } from "@/lib/contracts/monitors";
import { type Actor, demoEmail } from "@/lib/contracts/people";
import { durationMs } from "@/lib/contracts/primitives";
import { db } from "@/lib/platform/database";
import { readCatalogue } from "@/lib/stages/experiments/catalogue";
import { receiveEvents } from "@/lib/stages/ingest/receive-events";
import { saveMonitor } from "@/lib/stages/monitors/save-monitor";
import { watchMonitor } from "@/lib/worker/watch-monitor";
import { Chance } from "./simulate";

const HOUR_MS = durationMs("1h");

const LATENCY = MonitorSettings.parse({
  key: "answer-latency",
  title: "p95 latency of answers (simulated)",
  metric: "p95_latency",
  unit: "account",
  alertAbove: 4000,
});

/** It reads the traffic of the demo's live experiments. */
const RESOLUTION = MonitorSettings.parse({
  key: "daily-resolution",
  title: "Daily resolution (simulated)",
  metric: "resolution",
  unit: "account",
  period: "1d",
  alertBelow: 0.5,
});

const USUAL = { requests: 120, medianMs: 1500 };
/** A slow spell that passes, a quiet night, a gap in the logging, and a slow spell that lasts until now. */
const SPELLS = [
  { ...USUAL, hours: 6 },
  { ...USUAL, hours: 2, medianMs: 3100 },
  { ...USUAL, hours: 5 },
  { ...USUAL, hours: 2, requests: 12 },
  { ...USUAL, hours: 1, requests: 0 },
  { ...USUAL, hours: 6 },
  { ...USUAL, hours: 2, medianMs: 2800 },
];
const HOURS = SPELLS.flatMap((spell) => Array.from({ length: spell.hours }, () => spell));

async function playLatency(owner: Actor, firstHourMs: number): Promise<void> {
  const chance = new Chance(51);
  for (const [hour, { requests, medianMs }] of HOURS.entries()) {
    const startMs = firstHourMs + hour * HOUR_MS;
    const events = Array.from({ length: requests }, (_, request) => ({
      type: "outcome",
      id: `latency-${startMs}-${request}`,
      unitType: LATENCY.unit,
      unit: `account-${request}`,
      name: "latency_ms",
      value: Math.round(chance.around(medianMs, 0.35)),
      time: new Date(startMs + (request * HOUR_MS) / requests).toISOString(),
    }));
    const end = new Date(startMs + HOUR_MS);
    await receiveEvents(owner, events, () => end);
    await watchMonitor(LATENCY.key, end);
  }
}

/** Sets up two monitors, unless any has ever been saved. The demo's people must exist. */
export async function furnishMonitors(report: (progress: string) => void, now: Date = new Date()): Promise<void> {
  if (await db.auditEntry.findFirst({ where: { type: "monitor.saved" } })) return;
  report("Simulating monitors");
  const owner = (await listPeople(null)).find(({ email }) => email === demoEmail("owner"))!;
  const adding = { as: "new", catalogue: await readCatalogue() } as const;

  const firstHourMs = (Math.floor(now.getTime() / HOUR_MS) - HOURS.length) * HOUR_MS;
  await saveMonitor(owner, LATENCY, adding, new Date(firstHourMs + HOUR_MS));
  await playLatency(owner, firstHourMs);
  await saveMonitor(owner, RESOLUTION, adding, now);
  for (const { key } of [LATENCY, RESOLUTION]) await watchMonitor(key, now);
}
