import { audit } from "@/lib/platform/audit";
import { db, LONG_WORK, takeLock } from "@/lib/platform/database";
import { versionById } from "../lifecycle/find-version";

export async function dueForErasure(now: Date = new Date()): Promise<string[]> {
  const forks = await db.fork.findMany({
    where: { erasedAt: null, eraseAt: { lte: now } },
    select: { versionId: true },
  });
  return forks.map(({ versionId }) => versionId);
}

/** Erases a live shadow's text, and whatever may quote it, once its retention is over. States, scores and hashes stay. */
export function erasePairs(versionId: string, now: Date = new Date()): Promise<void> {
  return db.$transaction(async (tx) => {
    await takeLock(tx, `advance:${versionId}`);
    const where = { versionId, erasedAt: null, eraseAt: { lte: now } };
    const [fork] = await tx.fork.updateManyAndReturn({ where, data: { erasedAt: now, stopDetail: null } });
    if (!fork) return;
    const { importId } = fork;

    // If the worker was down for long, a judge may still be at work.
    await tx.$executeRaw`
      UPDATE judge_call SET reason = NULL, state = CASE WHEN state IN ('pending', 'sent') THEN 'unasked' ELSE state END
      WHERE pair_id IN (SELECT id FROM pair WHERE import_id = ${importId})`;
    await tx.judgeRun.updateMany({ where: { versionId }, data: { problem: null } });

    const { count } = await tx.pair.updateMany({ where: { importId }, data: { content: "" } });
    await tx.failure.updateMany({ where: { importId }, data: { detail: "" } });
    await tx.$executeRaw`UPDATE judgment SET reason = NULL WHERE import_id = ${importId} AND reason IS NOT NULL`;
    await tx.reviewItem.updateMany({ where: { queue: { versionId } }, data: { content: "" } });
    await tx.verdict.updateMany({
      where: { note: { not: null }, presentation: { item: { queue: { versionId } } } },
      data: { note: null },
    });

    await audit(tx, null, { type: "pairs.erased", version: await versionById(tx, versionId), pairs: count });
  }, LONG_WORK);
}
