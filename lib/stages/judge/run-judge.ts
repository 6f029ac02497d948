import type { ModelJudge } from "@/lib/contracts/judge";
import { db, LONG_WORK } from "@/lib/platform/database";
import { queueAdvance, queueJudging } from "@/lib/platform/jobs";
import { instructionsFor } from "@/lib/rules/judge-protocol";
import type { JudgeRun } from "@/prisma/client/client";
import { whyCannotCall } from "../lifecycle/judging";
import { type Model, openModel } from "./ask-model";
import { type Batch, makeCalls } from "./make-calls";
import { scoreTrial } from "./score-trial";

const LONGEST_PAUSE_MS = 10 * 60_000;

type Options = { clock?: () => Date; timeoutMs?: number; stopping?: AbortSignal };

/** `Retry-After` holds seconds or a date. */
function resumeTime(
  { setbacks, deadline }: JudgeRun,
  { retryAfter, untilMended }: NonNullable<Batch["pause"]>,
  now: Date,
): Date {
  if (untilMended) return deadline;
  const asked =
    retryAfter && /^[\d.]+$/.test(retryAfter)
      ? now.getTime() + 1000 * Number(retryAfter)
      : Date.parse(retryAfter ?? "");
  const backedOff = now.getTime() + Math.min(LONGEST_PAUSE_MS, 2000 * 2 ** setbacks);
  return new Date(Math.min(asked > now.getTime() ? asked : backedOff, deadline.getTime()));
}

/** Or else the reason why it cannot be called. */
async function modelOf(run: JudgeRun, timeoutMs: number): Promise<Model | string> {
  const judge = run.judge as ModelJudge;
  const reason = await whyCannotCall(db, [judge]);
  if (reason) return reason.message;
  const connection = await db.modelConnection.findUniqueOrThrow({ where: { key: judge.connection } });
  try {
    return openModel(connection, judge, instructionsFor(judge.prompt, run.rubric), timeoutMs);
  } catch {
    return `The API key of ${judge.connection} was stored under another signing key. An admin must enter it again.`;
  }
}

async function isWanted(runId: number, now: Date): Promise<boolean> {
  const wanted = await db.$queryRaw<unknown[]>`
    SELECT 1 FROM judge_run run LEFT JOIN version ON version.id = version_id
    WHERE run.id = ${runId} AND deadline > ${now} AND state IS DISTINCT FROM 'archived'`;
  return wanted.length > 0;
}

async function finish(run: JudgeRun, now: Date): Promise<void> {
  await db.$transaction(async (tx) => {
    await tx.judgeCall.updateMany({ where: { runId: run.id, state: "pending" }, data: { state: "unasked" } });
    const scores = run.baseline ? await scoreTrial(tx, run) : undefined;
    await tx.judgeRun.update({ where: { id: run.id }, data: { finishedAt: now, scores } });
    if (run.versionId) await queueAdvance(tx, run.versionId);
  }, LONG_WORK);
}

async function step(
  run: JudgeRun,
  { clock = () => new Date(), timeoutMs = 120_000, stopping }: Options,
): Promise<void> {
  // Whoever sent these has died. They may have been paid for, so they are not sent again.
  const lost = { state: "interrupted", verdict: "invalid", reason: "Docket stopped before the reply came." };
  await db.judgeCall.updateMany({ where: { runId: run.id, state: "sent" }, data: lost });
  if (!(await isWanted(run.id, clock()))) return finish(run, clock());
  if (run.resumeAt > clock()) return queueJudging(db, run.id, run.resumeAt);

  const model = await modelOf(run, timeoutMs);
  const { sent, answered, unaffordable, problem, pause }: Batch =
    typeof model === "string"
      ? { sent: 0, answered: 0, unaffordable: 0, problem: model, pause: {} }
      : await makeCalls(run, model, async () => !stopping?.aborted && isWanted(run.id, clock()));

  const earlier = answered > 0 ? 0 : run.setbacks;
  const resumeAt = pause ? resumeTime({ ...run, setbacks: earlier }, pause, clock()) : run.resumeAt;
  const setbacks = pause ? earlier + 1 : 0;
  const latest =
    unaffordable > 0 ? "The spending cap was reached." : (problem ?? (run.setbacks > 0 ? null : undefined));
  const advice = pause?.untilMended
    ? " Call after call failed, so judging waits until an admin saves the connection again."
    : "";
  // A wait that was skipped meanwhile has moved the deadline, and must not be paused over.
  await db.judgeRun.updateMany({
    where: { id: run.id, deadline: run.deadline },
    data: { resumeAt, setbacks, problem: latest && latest + advice },
  });

  const isSpent = sent === 0 && unaffordable > 0;
  const pending = await db.judgeCall.findFirst({ where: { runId: run.id, state: "pending" }, select: { id: true } });
  await (isSpent || !pending ? finish(run, clock()) : queueJudging(db, run.id));
}

/** Makes one batch of a run's calls, and queues the next. The lock ends with its process, which is how a crash shows. */
export function runJudge(runId: number, options: Options = {}): Promise<void> {
  return db.$transaction(async (tx) => {
    const [{ held }] = await tx.$queryRaw<[{ held: boolean }]>`
      SELECT pg_try_advisory_xact_lock(hashtextextended(${`judge:${runId}`}, 0)) AS held`;
    const run = held && (await tx.judgeRun.findUnique({ where: { id: runId, finishedAt: null } }));
    if (run) await step(run, options);
  }, LONG_WORK);
}
