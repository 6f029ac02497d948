import type { Connection, Judge, JudgingProgress, ModelJudge } from "@/lib/contracts/judge";
import { didYouMean } from "@/lib/contracts/parse";
import { conflict, type Reason } from "@/lib/contracts/refusal";
import type { Transaction } from "@/lib/platform/database";
import { digestOf } from "@/lib/platform/digest";
import { queueJudging } from "@/lib/platform/jobs";
import { identityOf } from "@/lib/rules/judge-protocol";
import type { JudgeRun } from "@/prisma/client/client";
import { after } from "@/lib/contracts/primitives";

const JUDGING_TIME = "24h";

/** The share of pairs that a judge is asked about again, to measure its stability. */
const REPEAT_SHARE = 0.05;

export async function whyCannotCall(tx: Transaction, judges: ModelJudge[]): Promise<Reason | null> {
  if (judges.length === 0) return null;
  const connections = await tx.modelConnection.findMany({ select: { key: true, models: true } });
  for (const { connection, model } of judges) {
    const models = connections.find(({ key }) => key === connection)?.models as Connection["models"] | undefined;
    const [what, name, known] = models
      ? [`The connection ${connection} lists no model`, model, models.map(({ id }) => id)]
      : ["There is no model connection", connection, connections.map(({ key }) => key)];
    if (!known.includes(name))
      return conflict("no-such-model", `${what} "${name}".${didYouMean(name, known)} An admin can add it.`);
  }
  return null;
}

type RunPlan = { judge: Judge; rubric: string; pairIds: bigint[] } & ({ versionId: string } | { baseline: string });

/** Writes down every call that the run will make. They are in random order, so a cap leaves a fair part judged. */
export async function startRun(tx: Transaction, { pairIds, ...plan }: RunPlan, now: Date): Promise<JudgeRun> {
  const digest = digestOf(identityOf(plan.judge, plan.rubric));
  const finishedAt = pairIds.length > 0 ? null : now;
  const run = await tx.judgeRun.create({
    data: { ...plan, key: plan.judge.key, digest, deadline: after(now, JUDGING_TIME), resumeAt: now, finishedAt },
  });
  if (finishedAt) return run;

  await tx.$executeRaw`
    INSERT INTO judge_call (run_id, pair_id, first, repeat)
    SELECT ${run.id}::int, pair_id, first, repeat
    FROM (SELECT pair_id, row_number() OVER (ORDER BY random()) - 1 AS turn FROM unnest(${pairIds}::bigint[]) pair_id) pairs,
      (VALUES ('production'), ('candidate')) orders (first), (VALUES (false), (true)) rounds (repeat)
    WHERE NOT repeat OR turn % ${Math.round(1 / REPEAT_SHARE)}::int = 0
    ORDER BY turn, repeat, random()`;
  await queueJudging(tx, run.id);
  return run;
}

export async function progressOf(tx: Transaction, run: JudgeRun): Promise<JudgingProgress> {
  const [counts] = await tx.$queryRaw<[Pick<JudgingProgress, "calls" | "done" | "invalid" | "spentUsd">]>`
    SELECT count(*)::int AS calls, count(verdict)::int AS done, count(*) FILTER (WHERE verdict = 'invalid')::int AS invalid,
      coalesce(sum(cost_usd), 0) AS "spentUsd"
    FROM judge_call WHERE run_id = ${run.id}`;
  const { maxSpendUsd } = run.judge as ModelJudge;
  return { ...counts, maxSpendUsd, finished: run.finishedAt !== null, problem: run.problem };
}

export async function judgingOf(tx: Transaction, versionId: string): Promise<(JudgingProgress & { key: string })[]> {
  const runs = await tx.judgeRun.findMany({ where: { versionId }, orderBy: { id: "asc" } });
  const called = runs.filter(({ judge }) => (judge as Judge).source !== "imported");
  return Promise.all(called.map(async (run) => ({ key: run.key, ...(await progressOf(tx, run)) })));
}
