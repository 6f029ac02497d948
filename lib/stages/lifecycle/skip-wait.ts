import type { Actor } from "@/lib/contracts/people";
import { conflict, Refusal } from "@/lib/contracts/refusal";
import type { Version, VersionRef } from "@/lib/contracts/version";
import { audit } from "@/lib/platform/audit";
import { queueAdvance, queueJudging } from "@/lib/platform/jobs";
import { actOnVersion, moveVersion } from "./change-version";
import { waitOf } from "./waits";

/** Goes on without the rest of the judging, or seals without the rest of the triage. The record says so. */
export function skipWait(actor: Actor, ref: VersionRef, now: Date = new Date()): Promise<Version> {
  return actOnVersion(actor, ref, "skipWait", async (tx, version) => {
    const wait = await waitOf(tx, version, now);
    if (wait === "judges") {
      const where = { versionId: version.id, finishedAt: null };
      const runs = await tx.judgeRun.updateManyAndReturn({ where, data: { deadline: now, resumeAt: now } });
      for (const { id } of runs) await queueJudging(tx, id);
    } else if (wait === "triage") {
      await moveVersion(tx, version, "stopped", { triageSkipped: true });
      await queueAdvance(tx, version.id);
    } else {
      throw new Refusal(conflict("not-waiting", "This version waits for neither a judge nor triage."));
    }
    await audit(tx, actor, { type: "wait.skipped", version, wait });
    return version;
  });
}
