import type { StopReport } from "@/lib/contracts/forks";
import type { Actor, IngestKey } from "@/lib/contracts/people";
import { refuseIf } from "@/lib/contracts/refusal";
import { audit } from "@/lib/platform/audit";
import { db } from "@/lib/platform/database";
import { queueAdvance } from "@/lib/platform/jobs";
import { whyNotConnect } from "@/lib/rules/permissions";
import { lockExperiment, newestVersion, versionById } from "../lifecycle/find-version";
import { findFork } from "../lifecycle/forks";
import { endCollection } from "../lifecycle/stop-version";

/** The first condition stands. One that comes after the seal changes no record, and still keeps the version from shipping. */
export async function stopForSafety(
  actor: Actor | null,
  versionId: string,
  condition: string,
  detail: string | undefined,
  now: Date,
): Promise<void> {
  const { key } = await versionById(db, versionId);
  await db.$transaction(async (tx) => {
    await lockExperiment(tx, key);
    const where = { versionId, stopCondition: null };
    const { count } = await tx.fork.updateMany({ where, data: { stopCondition: condition } });
    if (count === 0) return;
    await tx.fork.updateMany({ where: { versionId, erasedAt: null }, data: { stopDetail: detail } });

    const version = await versionById(tx, versionId);
    if (version.state === "running") await endCollection(tx, version, { stoppedAt: now });
    // No judge could change the recommendation now.
    await tx.judgeRun.updateMany({ where: { versionId, finishedAt: null }, data: { deadline: now, resumeAt: now } });
    await queueAdvance(tx, versionId);
    await audit(tx, actor, { type: "fork.stopped", version, condition });
  });
}

export async function reportStop(
  caller: Actor | IngestKey,
  { experiment, version: number, condition, detail }: StopReport,
  now: Date = new Date(),
): Promise<void> {
  refuseIf(whyNotConnect(caller));
  const newest = number ?? (await newestVersion(db, { key: experiment, launchedAt: { not: null } }))?.number;
  const version = await findFork(db, { key: experiment, number: newest });
  // A misspelt report must not leave the fork running, so the name is not checked against the contract.
  await stopForSafety("ingestKey" in caller ? null : caller, version.id, condition, detail, now);
}
