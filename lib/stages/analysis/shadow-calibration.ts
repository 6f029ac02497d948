import type { JudgeReport } from "@/lib/contracts/shadow-record";
import { plural } from "@/lib/contracts/wording";
import { type JudgeView, scoreOf, viewOfJudge } from "@/lib/rules/verdicts";
import { agreement, cohensKappa, ordinalAlpha, positionEffect, type Rating } from "@/lib/stats/agreement";
import { sum } from "@/lib/stats/arithmetic";
import { criticalValue } from "@/lib/stats/distributions";
import { MIN_LABELS } from "@/lib/stats/preference";
import { type LabelledPair, SCORE_BY_RULE } from "./shadow-preference";

const FRESH_MS = 30 * 86_400_000;
const LEAST_KAPPA = 0.2;
const ONE_SIDED_Z = 1.645;
const NO_OPINION = 2;

type Judged = LabelledPair & { view: JudgeView };

function ratingsOf(pairs: Judged[]): Rating[] {
  return pairs.flatMap(({ label, view, weight }) => {
    if (!label) return [];
    const judge = view.state === "judged" ? Math.sign(view.score - 0.5) : NO_OPINION;
    return [{ judge, human: Math.sign(label.score - 0.5), weight: weight / label.inclusion }];
  });
}

function currency(ratings: Rating[]): Pick<JudgeReport, "current" | "message"> {
  if (ratings.length < MIN_LABELS) {
    return {
      current: false,
      message: `Calibration needs ${MIN_LABELS} labels under 30 days old, and has ${ratings.length}.`,
    };
  }
  const result = cohensKappa(ratings);
  if (result.status !== "estimated")
    return { current: false, message: "The verdicts vary too little to measure agreement." };
  const least = result.kappa - ONE_SIDED_Z * result.se;
  const message = `On ${plural(ratings.length, "label")}, kappa is at least ${least.toFixed(2)}; calibration needs ${LEAST_KAPPA}.`;
  return { current: least >= LEAST_KAPPA, message };
}

export function calibrateJudge(key: string, pairs: LabelledPair[], alpha: number, cutoff: Date): JudgeReport {
  const judged = pairs.map((pair) => ({ ...pair, view: viewOfJudge(pair.judgments, key) }));
  const reviewable = judged.filter(({ state }) => state === "reviewable");
  const seen = reviewable.filter(({ view }) => view.state !== "missing");
  const scored = [...seen, ...judged.filter(({ state }) => state in SCORE_BY_RULE)];
  const totalScore = sum(scored, ({ weight, state, view }) => weight * (SCORE_BY_RULE[state] ?? view.score));

  const ratings = ratingsOf(reviewable);
  const agreed = ratings.length > 0 ? agreement(ratings, criticalValue(alpha)) : null;
  const kappa = cohensKappa(ratings);
  const orders = reviewable.flatMap(({ view }) => view.orders ?? []);
  const position = orders.length > 0 ? positionEffect(orders) : null;
  const fresh = reviewable.filter(({ label }) => label && cutoff.getTime() - label.givenAt.getTime() < FRESH_MS);

  return {
    key,
    judgeOnlyPreference: seen.length > 0 ? totalScore / sum(scored, ({ weight }) => weight) : null,
    invalid: seen.filter(({ view }) => view.state === "invalid").length,
    missing: reviewable.length - seen.length,
    labels: ratings.length,
    agreement: agreed?.estimate ?? null,
    agreementInterval: agreed,
    kappa: kappa.status === "estimated" ? kappa.kappa : null,
    kappaSe: kappa.status === "estimated" ? kappa.se : null,
    positionConsistency: position?.consistency ?? null,
    firstSlotAdvantage: position?.firstSlotAdvantage ?? null,
    ...currency(ratingsOf(fresh)),
  };
}

export function reviewerAlpha(pairs: LabelledPair[]): number | null {
  const opinions = pairs.map(({ label }) =>
    (label?.independent ?? []).filter((verdict) => verdict !== "abstain").map(scoreOf),
  );
  const result = ordinalAlpha(opinions);
  return result.status === "estimated" ? result.alpha : null;
}
