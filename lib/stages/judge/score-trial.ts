import type { TrialScores } from "@/lib/contracts/calibration";
import type { Transaction } from "@/lib/platform/database";
import { measureAgreement } from "@/lib/rules/calibration";
import { type Judgment, viewOfJudge } from "@/lib/rules/verdicts";
import { criticalValue } from "@/lib/stats/distributions";
import { lengthPredictor } from "@/lib/stats/preference";
import type { JudgeRun } from "@/prisma/client/client";

type Row = { human: number; candidateLength: number; productionLength: number; judgments: Judgment[] };

/** Scores a trial and its baseline on the same pairs, each counting once: those that the trial was asked about in full. */
export async function scoreTrial(tx: Transaction, { id, baseline }: JudgeRun): Promise<TrialScores> {
  const rows = await tx.$queryRaw<Row[]>`
    SELECT score AS human, candidate_length AS "candidateLength", production_length AS "productionLength", (
      SELECT json_agg(given) FROM (
        SELECT CASE WHEN run_id = ${id} THEN 'trial' ELSE 'baseline' END AS judge, first, verdict FROM judge_call
        WHERE pair_id = pair.id AND run_id IN (${id}, old.id) AND verdict IS NOT NULL AND NOT repeat
        UNION ALL SELECT 'baseline', first, verdict FROM active_judgment
        WHERE old.judge ->> 'source' = 'imported' AND (version_id, key, judge) = (old.version_id, pair.key, old.key)
      ) given
    ) AS judgments
    FROM (
      SELECT pair_id FROM judge_call WHERE run_id = ${id} AND NOT repeat GROUP BY pair_id HAVING count(verdict) = 2
    ) asked JOIN pair_label label USING (pair_id) JOIN pair ON pair.id = pair_id,
    LATERAL (SELECT * FROM judge_run WHERE version_id = label.version_id AND digest = ${baseline} ORDER BY id LIMIT 1) old`;

  const scoreOf = (judge: keyof TrialScores): TrialScores[typeof judge] => {
    const pairs = rows.map(({ human, judgments, candidateLength, productionLength }) => ({
      view: viewOfJudge(judgments, judge),
      human,
      weight: 1,
      length: lengthPredictor(candidateLength, productionLength),
    }));
    return measureAgreement(
      pairs,
      pairs.map(({ view }) => view),
      criticalValue(0.05),
    );
  };
  return { trial: scoreOf("trial"), baseline: scoreOf("baseline") };
}
