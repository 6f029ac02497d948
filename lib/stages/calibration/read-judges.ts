import type { Calibration, JudgeLine, JudgeProfile, TrialScores, TrialView } from "@/lib/contracts/calibration";
import type { Judge, ModelJudge } from "@/lib/contracts/judge";
import type { Actor } from "@/lib/contracts/people";
import { notFound, Refusal, refuseIf } from "@/lib/contracts/refusal";
import { formatTime } from "@/lib/contracts/wording";
import { db } from "@/lib/platform/database";
import { whyNotRead } from "@/lib/rules/permissions";
import { Prisma } from "@/prisma/client/client";
import { progressOf } from "../lifecycle/judging";

const MOST_SHOWN = 100;

type Use = { digest: string; judge: Judge; rubric: string; calibration: Calibration };

/** Records whose checks failed report no judge, and are left out. */
const USES = Prisma.sql`
  SELECT run.digest, run.key, judge, rubric, record.id AS record_id
  FROM judge_run run JOIN record USING (version_id) WHERE EXISTS (SELECT FROM pair_label WHERE version_id = run.version_id)`;

/** Every figure is copied from a sealed record. */
function readUses(chosen: Prisma.Sql): Promise<Use[]> {
  return db.$queryRaw`
    SELECT chosen.digest, judge, rubric, jsonb_build_object(
      'record', record.digest, 'title', body #> '{definition,title}', 'experiment', body -> 'experiment',
      'version', body -> 'version', 'sealedAt', body -> 'sealedAt', 'reviewerAlpha', body -> 'reviewerAlpha',
      'reviewerAgreement', body -> 'reviewerAgreement', 'reviewerPosition', body -> 'reviewerPosition', 'report', report
    ) AS calibration
    FROM (SELECT * FROM (${chosen}) uses ORDER BY record_id DESC LIMIT ${MOST_SHOWN}) chosen JOIN record ON record.id = record_id,
      LATERAL (SELECT document::jsonb AS body OFFSET 0) parsed, jsonb_array_elements(body -> 'judges') report
    WHERE report ->> 'key' = chosen.key ORDER BY record_id DESC`;
}

function lineOf({ digest, judge, calibration: latest }: Use, now: Date): JudgeLine {
  const { currentUntil, message } = latest.report;
  if (!currentUntil) return { digest, judge, latest, current: false, why: message };
  const current = now < new Date(currentUntil);
  const age = `Its labels ${current ? "start" : "started"} to pass 30 days old on ${formatTime(currentUntil)}.`;
  return { digest, judge, latest, current, why: current ? `${message} ${age}` : age };
}

export async function listJudges(actor: Actor, now: Date = new Date()): Promise<JudgeLine[]> {
  refuseIf(whyNotRead(actor));
  const latest = Prisma.sql`SELECT DISTINCT ON (digest) * FROM (${USES}) uses ORDER BY digest, record_id DESC`;
  return (await readUses(latest)).map((use) => lineOf(use, now));
}

async function trialsOf(baseline: string): Promise<TrialView[]> {
  const runs = await db.judgeRun.findMany({ where: { baseline }, orderBy: { id: "desc" }, take: 20 });
  return Promise.all(
    runs.map(async (run) => ({
      id: run.id,
      judge: run.judge as ModelJudge,
      scores: run.scores as TrialScores | null,
      ...(await progressOf(db, run)),
    })),
  );
}

export async function readJudge(actor: Actor, digest: string, now: Date = new Date()): Promise<JudgeProfile> {
  refuseIf(whyNotRead(actor));
  const uses = await readUses(Prisma.sql`${USES} AND run.digest = ${digest}`);
  const [latest] = uses;
  if (!latest)
    throw new Refusal(notFound("no-such-judge", "No sealed record has calibrated a judge with this digest."));
  const namesakes = await db.$queryRaw<{ digest: string }[]>`
    SELECT digest FROM (${USES}) uses WHERE key = ${latest.judge.key} AND digest <> ${digest}
    GROUP BY digest ORDER BY max(record_id) DESC LIMIT 10`;
  return {
    ...lineOf(latest, now),
    rubric: latest.rubric,
    history: uses.map(({ calibration }) => calibration),
    namesakes: namesakes.map((namesake) => namesake.digest),
    trials: await trialsOf(digest),
  };
}
