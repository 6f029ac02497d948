import pLimit from "p-limit";
import type { PairContent, Side } from "@/lib/contracts/imports";
import type { ModelJudge } from "@/lib/contracts/judge";
import type { ShadowDefinition } from "@/lib/contracts/shadow-definition";
import { db } from "@/lib/platform/database";
import { blindPair } from "@/lib/rules/blinding/blind-pair";
import { nameMasker } from "@/lib/rules/blinding/mask-names";
import { questionFor } from "@/lib/rules/judge-protocol";
import { sideVerdict } from "@/lib/rules/verdicts";
import type { JudgeRun, Prisma } from "@/prisma/client/client";
import type { Model, Reply, Setback } from "./ask-model";

const CONCURRENCY = 8;
const BATCH = 256;
/** Calls are in random order, so this many failures in a row are no accident of their pairs. */
const MOST_FAILURES_IN_A_ROW = 16;

/** A failure that costs money gets fewer attempts. A refusal would only be repeated. */
const ATTEMPTS: Record<Setback, number> = {
  refused: 1,
  rejected: 1,
  unparseable: 2,
  timeout: 2,
  unavailable: 6,
  throttled: Infinity,
  misconfigured: Infinity,
};
const PAUSES_THE_RUN: Setback[] = ["unavailable", "throttled", "misconfigured"];

type Call = { id: bigint; pairId: bigint; first: Side; attempts: number; versionId: string };

export type Batch = {
  sent: number;
  answered: number;
  /** Calls that the cap left no room for. */
  unaffordable: number;
  problem?: string;
  pause?: { retryAfter?: string; untilMended?: boolean };
};

function settlementOf({ first, attempts }: Call, reply: Reply): Prisma.JudgeCallUpdateInput {
  if (reply.outcome === "answered") {
    const verdict = sideVerdict(reply.verdict, first === "candidate" ? "a" : "b");
    return { state: "answered", attempts: attempts + 1, verdict, reason: reply.reason };
  }
  const allowed = ATTEMPTS[reply.outcome];
  const used = attempts + Number(allowed < Infinity);
  const failed = { state: reply.outcome, verdict: "invalid", reason: reply.problem };
  return { attempts: used, ...(used < allowed ? { state: "pending" } : failed) };
}

/** A trial's pairs come from several versions, each with its own names to hide. */
async function questionWriter(calls: Call[], rubric: string): Promise<(call: Call) => Promise<string>> {
  const versions = await db.version.findMany({ where: { id: { in: calls.map(({ versionId }) => versionId) } } });
  const maskers = new Map(
    versions.map(({ id, definition }) => [id, nameMasker(JSON.parse(definition) as ShadowDefinition)]),
  );
  return async ({ pairId, first, versionId }) => {
    const { content } = await db.pair.findUniqueOrThrow({ where: { id: pairId }, select: { content: true } });
    const slot = first === "candidate" ? "a" : "b";
    return questionFor(blindPair(JSON.parse(content) as PairContent, slot, rubric, maskers.get(versionId)!).pair);
  };
}

/** Makes a run's next calls. Each is marked, and charged the most that it can cost, before it is sent. */
export async function makeCalls(run: JudgeRun, model: Model, mayGoOn: () => Promise<boolean>): Promise<Batch> {
  const calls = await db.$queryRaw<Call[]>`
    SELECT call.id, pair_id AS "pairId", first, attempts, version_id AS "versionId"
    FROM judge_call call JOIN pair ON pair.id = pair_id JOIN import ON import.id = import_id
    WHERE run_id = ${run.id} AND call.state = 'pending' ORDER BY call.id LIMIT ${BATCH}`;
  const { _sum } = await db.judgeCall.aggregate({ where: { runId: run.id }, _sum: { costUsd: true } });
  const questionOf = await questionWriter(calls, run.rubric);

  const batch: Batch = { sent: 0, answered: 0, unaffordable: 0 };
  let leftUsd = (run.judge as ModelJudge).maxSpendUsd - (_sum.costUsd ?? 0);
  let reservedUsd = 0;
  let failuresInARow = 0;

  async function make(call: Call): Promise<void> {
    if (batch.pause || !(await mayGoOn())) return;
    const where = { id: call.id };
    const question = await questionOf(call);
    const mostUsd = model.mostCostOf(question);
    if (mostUsd > leftUsd) {
      batch.unaffordable++;
      return void (await db.judgeCall.update({ where, data: { state: "unasked" } }));
    }
    // It may fit once the calls that are out turn out cheaper, so it stays pending.
    if (mostUsd > leftUsd - reservedUsd) return;

    batch.sent++;
    reservedUsd += mostUsd;
    const { costUsd: earlierUsd } = await db.judgeCall.update({
      where,
      data: { state: "sent", costUsd: { increment: mostUsd } },
    });
    const reply = await model.ask(question);
    reservedUsd -= mostUsd;
    leftUsd -= reply.costUsd;
    if (reply.outcome === "answered") batch.answered++;
    else {
      batch.problem = reply.problem;
      if (PAUSES_THE_RUN.includes(reply.outcome)) batch.pause = reply;
    }
    failuresInARow = reply.outcome === "answered" ? 0 : failuresInARow + 1;
    if (failuresInARow >= MOST_FAILURES_IN_A_ROW) batch.pause ??= { untilMended: true };
    const costUsd = Math.max(0, earlierUsd - mostUsd) + reply.costUsd;
    await db.judgeCall.update({ where, data: { ...settlementOf(call, reply), costUsd } });
  }

  // Every call must have come back before the run's lock is let go, even if one of them throws.
  const limit = pLimit(CONCURRENCY);
  const results = await Promise.allSettled(calls.map((call) => limit(make, call)));
  for (const result of results) if (result.status === "rejected") throw result.reason;
  return batch;
}
