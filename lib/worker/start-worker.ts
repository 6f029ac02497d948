import { Logger, run } from "graphile-worker";
import pg from "pg";
import { connection, db, logLostConnection } from "@/lib/platform/database";
import { ADVANCE_VERSION, queueAdvance, queueJudging, queueWatch, RUN_JUDGE, WATCH_VERSION } from "@/lib/platform/jobs";
import { log } from "@/lib/platform/log";
import { RUNNING_LIVE } from "@/lib/stages/lifecycle/live-runs";
import { queueMonitorRounds, WATCH_MONITOR } from "@/lib/stages/monitors/queue-rounds";
import { dueForErasure } from "@/lib/stages/retention/erase-pairs";
import { advanceVersion } from "./advance-version";
import { watchMonitor } from "./watch-monitor";
import { watchVersion } from "./watch-version";

/** Watches live versions, meets review deadlines, and replaces the jobs that a killed worker still has locked. */
async function sweep(): Promise<void> {
  const live = await db.version.findMany({ where: RUNNING_LIVE, select: { id: true } });
  for (const { id } of live) await queueWatch(db, id);
  await queueMonitorRounds();
  const waiting = await db.version.findMany({ where: { state: "stopped" }, select: { id: true } });
  for (const { id } of waiting) await queueAdvance(db, id);
  for (const id of await dueForErasure()) await queueAdvance(db, id);
  const runs = await db.judgeRun.findMany({ where: { finishedAt: null }, select: { id: true, resumeAt: true } });
  for (const { id, resumeAt } of runs) await queueJudging(db, id, resumeAt);
}

function versionIdOf(payload: unknown): string {
  return (payload as { versionId: string }).versionId;
}

export async function startWorker(): Promise<{ stop: () => Promise<void> }> {
  const pgPool = new pg.Pool({ ...connection, max: 8 });
  pgPool.on("error", logLostConnection).on("connect", (client) => client.on("error", logLostConnection));

  const stopping = new AbortController();
  await sweep();
  const logger = new Logger(() => (level, message) => log[String(level) === "error" ? "error" : "debug"](message));
  const common = { pgPool, logger, noHandleSignals: true };
  // The watch has workers of its own, so that no analysis or judge can delay an abort.
  const watch = await run({
    ...common,
    concurrency: 2,
    crontab: "* * * * * sweep ?max=1",
    taskList: { sweep, [WATCH_VERSION]: (payload) => watchVersion(versionIdOf(payload)) },
  });
  // So have the monitors: a long scan must not delay an abort, nor a judge an alert.
  const monitors = await run({
    ...common,
    concurrency: 1,
    parsedCronItems: [],
    taskList: { [WATCH_MONITOR]: (payload) => watchMonitor((payload as { key: string }).key) },
  });
  const runner = await run({
    ...common,
    concurrency: 4,
    parsedCronItems: [],
    taskList: {
      [ADVANCE_VERSION]: (payload) => advanceVersion(versionIdOf(payload)),
      async [RUN_JUDGE](payload) {
        // Loaded on first use: the model clients would slow every start.
        const { runJudge } = await import("@/lib/stages/judge/run-judge");
        await runJudge((payload as { runId: number }).runId, { stopping: stopping.signal });
      },
    },
  });
  return {
    async stop() {
      stopping.abort();
      await Promise.all([watch.stop(), monitors.stop(), runner.stop()]);
      await pgPool.end();
    },
  };
}
