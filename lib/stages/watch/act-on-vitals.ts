import { audit } from "@/lib/platform/audit";
import { db } from "@/lib/platform/database";
import { queueAdvance } from "@/lib/platform/jobs";
import { hasFired } from "@/lib/rules/aborts";
import { healthOf, type Vitals } from "@/lib/rules/health";
import { hasFurtherStage, whatRampWaitsFor } from "@/lib/rules/ramp";
import { lockExperiment, versionById } from "../lifecycle/find-version";
import { runningLive } from "../lifecycle/live-runs";
import { abortVersion } from "../lifecycle/stop-version";

/** Aborts a version, or else moves its ramp on if it may, stores its health and books its next look. */
export function actOnVitals(versionId: string, vitals: Vitals, now: Date): Promise<void> {
  return db.$transaction(async (tx) => {
    await lockExperiment(tx, (await versionById(tx, versionId)).key);
    const [version] = await runningLive(tx, { id: versionId });
    if (!version) return;

    const fired = vitals.aborts.filter(hasFired);
    if (fired.length > 0) return abortVersion(tx, version, fired, now);

    const { definition, launchedAt } = version;
    const health = healthOf(definition, launchedAt, vitals, now);
    const { stage, stageSince } = await tx.liveRun.findUniqueOrThrow({ where: { versionId } });
    const before = { stage, stageSince };
    const movesOn = hasFurtherStage(definition, before) && !whatRampWaitsFor(definition, before, health, now);
    const position = movesOn ? { stage: stage + 1, stageSince: now } : before;
    const rampWaitsFor = hasFurtherStage(definition, position)
      ? whatRampWaitsFor(definition, position, health, now)
      : null;

    await tx.liveRun.update({ where: { versionId }, data: { ...position, health: { ...health, rampWaitsFor } } });
    if (health.nextLook.dueAt) await queueAdvance(tx, versionId, new Date(health.nextLook.dueAt));
    if (movesOn)
      await audit(tx, null, { type: "ramp.advanced", version, enrol: definition.ramp[position.stage]!.enrol });
  });
}
