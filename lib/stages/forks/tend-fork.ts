import { durationMs } from "@/lib/contracts/primitives";
import { audit } from "@/lib/platform/audit";
import { db } from "@/lib/platform/database";
import { collectionEnds, type ForkVersion, isLaunchedFork } from "@/lib/rules/forks";
import { lockExperiment, versionById } from "../lifecycle/find-version";
import { lockFork } from "../lifecycle/forks";
import { endCollection } from "../lifecycle/stop-version";
import { storePairs } from "./join-halves";
import type { HalfBody } from "./read-halves";

const BATCH = 500;

/** Makes pairs of the halves that have waited too long. Returns whether there may be more. */
function expireHalves({ id: versionId, definition }: ForkVersion, now: Date): Promise<boolean> {
  return db.$transaction(async (tx) => {
    const { fork } = await lockFork(tx, versionId);
    const waitsNoMore = fork.stopCondition !== null || fork.eraseAt <= now;
    const receivedAt = waitsNoMore
      ? undefined
      : { lte: new Date(now.getTime() - durationMs(definition.plan.lateness)) };
    const halves = await tx.half.findMany({ where: { versionId, body: { not: null }, receivedAt }, take: BATCH });
    if (halves.length === 0) return false;

    const joined = halves.map(({ key, side, corrupted, receivedAt, body }) => ({
      key,
      corrupted,
      receivedAt,
      [side]: JSON.parse(body!) as HalfBody,
    }));
    await storePairs(tx, definition, fork.importId, joined);
    await tx.half.updateMany({ where: { versionId, key: { in: halves.map(({ key }) => key) } }, data: { body: null } });
    await tx.fork.update({
      where: { versionId },
      data: { pairs: { increment: halves.length }, expired: { increment: halves.length } },
    });
    return halves.length === BATCH;
  });
}

function endIfDue(launched: ForkVersion, now: Date): Promise<void> {
  return db.$transaction(async (tx) => {
    const { id: versionId, definition } = launched;
    const { earliest, latest } = collectionEnds(launched);
    if (now < earliest && now < latest) return;
    const { importId } = await tx.fork.findUniqueOrThrow({ where: { versionId } });
    const pairs = await tx.pair.count({ where: { importId, state: { not: "excluded" } } });
    if (now < latest && pairs < definition.plan.pairs) return;

    await lockExperiment(tx, launched.key);
    const version = await versionById(tx, versionId);
    if (version.state !== "running") return;
    await tx.fork.update({ where: { versionId }, data: { endedAsPlanned: true } });
    await endCollection(tx, version, { stoppedAt: now });
    await audit(tx, null, { type: "version.stopped", version, pairs });
  });
}

/** Expires a live shadow's late halves, and ends its collection when the plan says. Other versions are left alone. */
export async function tendFork(versionId: string, now: Date = new Date()): Promise<void> {
  const version = await versionById(db, versionId);
  if (!isLaunchedFork(version)) return;
  if (version.state === "running") await endIfDue(version, now);
  while (await expireHalves(version, now));
}
