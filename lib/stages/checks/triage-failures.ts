import type { Triage } from "@/lib/contracts/triage";
import type { Actor } from "@/lib/contracts/people";
import { conflict, Refusal, refuseIf } from "@/lib/contracts/refusal";
import type { VersionRef } from "@/lib/contracts/version";
import { audit } from "@/lib/platform/audit";
import { db, takeLock } from "@/lib/platform/database";
import { queueAdvance } from "@/lib/platform/jobs";
import { whyNotTriage } from "@/lib/rules/triage";
import { findVersion, lockExperiment } from "../lifecycle/find-version";

/** A ruling is final. One given after the seal changes no record, and says only whether the version may ship. */
export function triageFailures(
  actor: Actor,
  ref: VersionRef,
  { ruling, reason, ids = [], check }: Triage,
): Promise<{ failures: number }> {
  return db.$transaction(async (tx) => {
    const version = await findVersion(tx, ref);
    refuseIf(whyNotTriage(actor, version, ruling));
    // In the order that the seal takes them, so that it counts the failures as they stand when it commits.
    await takeLock(tx, `advance:${version.id}`);
    await lockExperiment(tx, ref.key);

    const failures = await tx.$executeRaw`
      INSERT INTO triage (failure_id, user_id, ruling, reason)
      SELECT id, ${actor.id}::uuid, ${ruling}, ${reason} FROM critical_failure
      WHERE version_id = ${version.id}::uuid AND status = 'awaiting' AND (id = ANY (${ids}::int[]) OR check_key = ${check ?? null})`;
    if (failures === 0 || failures < new Set(ids).size)
      throw new Refusal(
        conflict("not-awaiting", "Not all of these await triage. Someone may have ruled on them already."),
      );

    if (version.state === "stopped") await queueAdvance(tx, version.id);
    await audit(tx, actor, { type: "failures.triaged", version, ruling, failures, comment: reason });
    return { failures };
  });
}
