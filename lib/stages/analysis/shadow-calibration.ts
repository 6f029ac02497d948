import type { Slice } from "@/lib/contracts/definition";
import { CALL_OUTCOMES, type CallOutcome } from "@/lib/contracts/judge";
import type { Tally } from "@/lib/contracts/record-parts";
import type { JudgeReport } from "@/lib/contracts/shadow-record";
import type { Transaction } from "@/lib/platform/database";
import { agreementOn, type Compared, currencyOf, judgeLeaningOf, measureAgreement } from "@/lib/rules/calibration";
import { tally } from "@/lib/rules/quality/tallies";
import { type JudgeView, viewOfJudge } from "@/lib/rules/verdicts";
import { sum } from "@/lib/stats/arithmetic";
import { lengthPredictor } from "@/lib/stats/preference";
import type { JudgeRun } from "@/prisma/client/client";
import { type LabelledPair, SCORE_BY_RULE } from "./shadow-preference";

const VIEWS = {
  candidate: "Candidate preferred",
  production: "Production preferred",
  tie: "Tie, or the orders cancel out",
  abstained: "Abstained",
  invalid: "Invalid",
  missing: "Not judged",
};

type Judged = LabelledPair & { view: JudgeView };
type Calls = { state: CallOutcome; count: number; costUsd: number }[];

function compared(pairs: Judged[]): (Compared & { givenAt: Date })[] {
  return pairs.flatMap(({ label, view, weight, candidateLength, productionLength }) => {
    if (!label) return [];
    const length = lengthPredictor(candidateLength, productionLength);
    return { view, human: label.score, weight: weight / label.inclusion, length, givenAt: label.givenAt };
  });
}

function tallyViews(key: string, pairs: Judged[]): Tally {
  const states = pairs.map(({ view, weight }) => {
    const leaning = judgeLeaningOf(view);
    return { weight, state: (leaning === "none" ? view.state : leaning) as keyof typeof VIEWS };
  });
  return tally(`judge:${key}`, `Verdicts of ${key}`, VIEWS, states);
}

async function stabilityOf(tx: Transaction, runId: number): Promise<JudgeReport["stability"]> {
  const [stability] = await tx.$queryRaw<{ repeats: number; same: number }[]>`
    SELECT count(*)::int AS repeats, count(*) FILTER (WHERE again.verdict = once.verdict)::int AS same
    FROM judge_call again JOIN judge_call once USING (run_id, pair_id, first, state)
    WHERE run_id = ${runId} AND state = 'answered' AND again.repeat AND NOT once.repeat HAVING count(*) > 0`;
  return stability ?? null;
}

export async function calibrateJudge(
  tx: Transaction,
  { id, key, digest }: JudgeRun,
  pairs: LabelledPair[],
  { slices, z, now }: { slices: Slice[]; z: number; now: Date },
): Promise<{ report: JudgeReport; tallies: Tally[] }> {
  const judged = pairs.map((pair) => ({ ...pair, view: viewOfJudge(pair.judgments, key) }));
  const reviewable = judged.filter(({ state }) => state === "reviewable");
  const seen = reviewable.filter(({ view }) => view.state !== "missing");
  const scored = [...seen, ...judged.filter(({ state }) => state in SCORE_BY_RULE)];
  const totalScore = sum(scored, ({ weight, state, view }) => weight * (SCORE_BY_RULE[state] ?? view.score));
  const labelled = compared(reviewable);
  const calls = await tx.$queryRaw<Calls>`
    SELECT state, count(*)::int, sum(cost_usd) AS "costUsd" FROM judge_call WHERE run_id = ${id} GROUP BY state`;

  const report = {
    key,
    digest,
    judgeOnlyPreference: seen.length > 0 ? totalScore / sum(scored, ({ weight }) => weight) : null,
    invalid: seen.filter(({ view }) => view.state === "invalid").length,
    missing: reviewable.length - seen.length,
    ...measureAgreement(
      labelled,
      reviewable.map(({ view }) => view),
      z,
    ),
    stability: await stabilityOf(tx, id),
    spentUsd: calls.length > 0 ? sum(calls, ({ costUsd }) => costUsd) : null,
    slices: slices.map(({ attribute, value }) => {
      const members = compared(reviewable.filter(({ attributes }) => attributes[attribute] === value));
      return { attribute, value, labels: members.length, agreement: agreementOn(members, z) };
    }),
    ...currencyOf(labelled, now),
  };
  const callTally = tally(`calls:${key}`, `Calls to ${key}`, CALL_OUTCOMES, calls);
  return { report, tallies: [tallyViews(key, reviewable), ...(callTally.total > 0 ? [callTally] : [])] };
}
