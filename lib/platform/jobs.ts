import type { Transaction } from "./database";

/** The worker looks each minute, so after this long it has missed several rounds. */
export const UNWATCHED_AFTER_MS = 5 * 60_000;

export const ADVANCE_VERSION = "advance_version";
export const WATCH_VERSION = "watch_version";
export const RUN_JUDGE = "run_judge";

/** Replaces a waiting job with the same payload. Queued only if `tx` commits. */
export async function queueJob(tx: Transaction, task: string, payload: object, runAt: Date | null): Promise<void> {
  const json = JSON.stringify(payload);
  await tx.$executeRaw`
    SELECT graphile_worker.add_job(${task}, ${json}::json, run_at => ${runAt}::timestamptz, job_key => ${task + json})`;
}

/** Asks the worker to take a version as far towards its records as it can. */
export function queueAdvance(tx: Transaction, versionId: string, runAt: Date | null = null): Promise<void> {
  return queueJob(tx, ADVANCE_VERSION, { versionId }, runAt);
}

export function queueWatch(tx: Transaction, versionId: string): Promise<void> {
  return queueJob(tx, WATCH_VERSION, { versionId }, null);
}

export function queueJudging(tx: Transaction, runId: number, runAt: Date | null = null): Promise<void> {
  return queueJob(tx, RUN_JUDGE, { runId }, runAt);
}
