import type { Trial } from "@/lib/contracts/judge";
import type { Actor } from "@/lib/contracts/people";
import { notFound, Refusal, refuseIf } from "@/lib/contracts/refusal";
import { audit } from "@/lib/platform/audit";
import { db } from "@/lib/platform/database";
import { whyLacksRole } from "@/lib/rules/permissions";
import { startRun, whyCannotCall } from "../lifecycle/judging";

const MOST_PAIRS = 1000;

/** Puts a new judge to the newest labelled pairs of another. It touches no record, and calibrates nothing. */
export async function startTrial(
  actor: Actor,
  { baseline, ...settings }: Trial,
  now: Date = new Date(),
): Promise<{ id: number }> {
  refuseIf(whyLacksRole(actor, "owner"));
  return db.$transaction(async (tx) => {
    refuseIf(await whyCannotCall(tx, [settings]));
    const old = await tx.judgeRun.findFirst({ where: { digest: baseline, versionId: { not: null } } });
    const pairs = await tx.$queryRaw<{ id: bigint }[]>`
      SELECT pair_id AS id FROM pair_label
      WHERE version_id IN (SELECT version_id FROM judge_run JOIN record USING (version_id) WHERE judge_run.digest = ${baseline})
        AND version_id NOT IN (SELECT version_id FROM fork WHERE erased_at IS NOT NULL)
      ORDER BY pair_id DESC LIMIT ${MOST_PAIRS}`;
    if (!old || pairs.length === 0)
      throw new Refusal(notFound("no-such-judge", "No sealed record has labelled pairs for a judge with this digest."));

    const judge = { key: old.key, ...settings };
    const { id, digest } = await startRun(
      tx,
      { baseline, judge, rubric: old.rubric, pairIds: pairs.map((pair) => pair.id) },
      now,
    );
    const { connection, model, maxSpendUsd } = settings;
    await audit(tx, actor, { type: "trial.started", trial: id, baseline, digest, connection, model, maxSpendUsd });
    return { id };
  });
}
