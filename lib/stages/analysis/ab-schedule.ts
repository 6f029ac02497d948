import type { AbAnalysis, AbortReading, TakenLook } from "@/lib/contracts/ab-record";
import type { Transaction } from "@/lib/platform/database";
import { dueAt, type Look, lookTargets, scheduleLooks, waitMs } from "@/lib/rules/looks";
import { type AbVersion, firedAborts } from "../lifecycle/live-runs";
import { anyRule } from "./ab-tables";

/** A look, with what came before it. */
export type AbLook = Look & { earlier: TakenLook[]; aborts: AbortReading[] };

/** The looks of a live version, from the exposures that had been received by `now`. */
export async function readSchedule(
  tx: Transaction,
  { id, definition, launchedAt }: AbVersion,
  now: Date,
): Promise<Look[]> {
  const reached = await tx.$queryRawUnsafe<{ ripeAt: Date }[]>(
    `SELECT ripe_at AS "ripeAt" FROM (
       SELECT ripe_at, row_number() OVER (ORDER BY ripe_at) AS units FROM (
         SELECT min(greatest(time + $2::float8 * interval '1 ms', received_at)) AS ripe_at FROM live_exposure
         WHERE version_id = $1::uuid AND received_at <= $3 AND NOT ${anyRule("$4", "fails")} GROUP BY unit
       ) ripe
     ) counted JOIN unnest($5::bigint[]) AS targets (units) USING (units) ORDER BY units`,
    id,
    waitMs(definition),
    now,
    JSON.stringify(definition.eligibility),
    lookTargets(definition),
  );
  return scheduleLooks(
    definition,
    launchedAt,
    reached.map(({ ripeAt }) => ripeAt),
  );
}

/** The next look that has no record, if its time has come. */
export async function dueLook(tx: Transaction, version: AbVersion, now: Date): Promise<AbLook | null> {
  const { id: versionId, definition, stoppedAt } = version;
  const latest = await tx.record.findFirst({ where: { versionId }, orderBy: { look: "desc" } });
  const earlier = latest ? (JSON.parse(latest.document) as AbAnalysis).looks : [];
  const aborts = await firedAborts(tx, versionId);
  const atStop = (occasion: Look["occasion"]): AbLook | null =>
    stoppedAt && { number: earlier.length + 1, cutoff: stoppedAt, receivedBy: stoppedAt, occasion, earlier, aborts };

  if (definition.traffic === "imported") return atStop("last");
  // No look that the worker had yet to take may ship what has since been aborted.
  if (aborts.length > 0) return atStop("aborted");
  const planned = (await readSchedule(tx, version, stoppedAt ?? now))[earlier.length];
  const isDue = planned && (stoppedAt ? planned.receivedBy <= stoppedAt : dueAt(planned) <= now);
  return isDue ? { ...planned, earlier, aborts } : atStop("stopped");
}
