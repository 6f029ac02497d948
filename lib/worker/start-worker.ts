import { Logger, run } from "graphile-worker";
import pg from "pg";
import { connection, db, logLostConnection } from "@/lib/platform/database";
import { ADVANCE_VERSION, queueAdvance, queueJudging, RUN_JUDGE } from "@/lib/platform/jobs";
import { log } from "@/lib/platform/log";
import { advanceVersion } from "./advance-version";

/** Meets review deadlines, and replaces the jobs that a killed worker still has locked. */
async function sweep(): Promise<void> {
  const waiting = await db.version.findMany({ where: { state: "stopped" }, select: { id: true } });
  for (const { id } of waiting) await queueAdvance(db, id);
  const runs = await db.judgeRun.findMany({ where: { finishedAt: null }, select: { id: true, resumeAt: true } });
  for (const { id, resumeAt } of runs) await queueJudging(db, id, resumeAt);
}

export async function startWorker(): Promise<{ stop: () => Promise<void> }> {
  const pgPool = new pg.Pool({ ...connection, max: 4 });
  pgPool.on("error", logLostConnection).on("connect", (client) => client.on("error", logLostConnection));

  const stopping = new AbortController();
  await sweep();
  const runner = await run({
    pgPool,
    concurrency: 4,
    noHandleSignals: true,
    logger: new Logger(() => (level, message) => log[String(level) === "error" ? "error" : "debug"](message)),
    crontab: "* * * * * sweep ?max=1",
    taskList: {
      sweep,
      [ADVANCE_VERSION]: (payload) => advanceVersion((payload as { versionId: string }).versionId),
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
      await runner.stop();
      await pgPool.end();
    },
  };
}
