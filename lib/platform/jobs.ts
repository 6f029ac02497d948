import type { Transaction } from "./database";

export const ADVANCE_VERSION = "advance_version";

/** Asks the worker to take a stopped version as far towards its record as it can. Queued only if `tx` commits. */
export async function queueAdvance(tx: Transaction, versionId: string): Promise<void> {
  await tx.$executeRaw`
    SELECT graphile_worker.add_job(
      ${ADVANCE_VERSION}, json_build_object('versionId', ${versionId}::text), job_key => ${`advance:${versionId}`}
    )`;
}
