import { db, LONG_WORK, takeLock } from "@/lib/platform/database";
import { versionById } from "../lifecycle/find-version";
import { startRun } from "../lifecycle/judging";
import { awaitsHalves, isPastJudging } from "../lifecycle/forks";

/** Gives each judge of a stopped shadow its run, once. After the kill switch, nothing more is spent. */
export function startJudging(versionId: string, now: Date = new Date()): Promise<void> {
  return db.$transaction(async (tx) => {
    await takeLock(tx, `advance:${versionId}`);
    const { definition, state, killed } = await versionById(tx, versionId);
    if (definition.kind !== "shadow" || state !== "stopped" || (await tx.judgeRun.count({ where: { versionId } })))
      return;

    if (await awaitsHalves(tx, versionId)) return;
    const isWanted = !killed && !(await isPastJudging(tx, versionId));

    for (const judge of definition.judges) {
      const pairs =
        judge.source === "imported" || !isWanted
          ? []
          : await tx.$queryRaw<{ id: bigint }[]>`
              SELECT id FROM active_pair WHERE version_id = ${versionId}::uuid AND state = 'reviewable'`;
      await startRun(
        tx,
        { versionId, judge, rubric: definition.review.rubric, pairIds: pairs.map(({ id }) => id) },
        now,
      );
    }
  }, LONG_WORK);
}
