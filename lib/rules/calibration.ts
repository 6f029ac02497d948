import type { Interval } from "@/lib/contracts/primitives";
import { type Agreement, JudgeLeaning, type JudgeReport, Leaning } from "@/lib/contracts/shadow-record";
import { plural } from "@/lib/contracts/wording";
import { agreement, cohensKappa, lengthBias, positionEffect, type Rating } from "@/lib/stats/agreement";
import { clamp } from "@/lib/stats/arithmetic";
import { MIN_LABELS } from "@/lib/stats/preference";
import type { JudgeView } from "./verdicts";

const FRESH_MS = 30 * 86_400_000;
const LEAST_KAPPA = 0.2;
const ONE_SIDED_Z = 1.645;

/** A pair that both a judge and people scored. `weight` is the traffic that it stands for. */
export type Compared = { view: JudgeView; human: number; weight: number; length: number };

function leaningOf(score: number): Leaning {
  return score > 0.5 ? "candidate" : score < 0.5 ? "production" : "tie";
}

export function judgeLeaningOf({ state, score }: JudgeView): JudgeLeaning {
  return state === "judged" ? leaningOf(score) : "none";
}

/** An error, a refusal or an abstention is no disagreement. */
export function disagrees(view: JudgeView, human: number): boolean {
  return view.state === "judged" && leaningOf(view.score) !== leaningOf(human);
}

function ratingOf({ view, human, weight }: Compared): Rating {
  const classOf = (leaning: JudgeLeaning): number => JudgeLeaning.options.indexOf(leaning);
  return { judge: classOf(judgeLeaningOf(view)), human: classOf(leaningOf(human)), weight };
}

export function agreementOn(pairs: Compared[], z: number): Interval | null {
  return pairs.length > 0 ? agreement(pairs.map(ratingOf), z) : null;
}

function confusionOf(pairs: Compared[]): Agreement["confusion"] {
  const row = (judge: JudgeLeaning): object => {
    const leanings = pairs.filter(({ view }) => judgeLeaningOf(view) === judge).map(({ human }) => leaningOf(human));
    return Object.fromEntries(
      Leaning.options.map((human) => [human, leanings.filter((each) => each === human).length]),
    );
  };
  return Object.fromEntries(JudgeLeaning.options.map((judge) => [judge, row(judge)])) as Agreement["confusion"];
}

/** `views` are the judge's on every pair, labelled or not. */
export function measureAgreement(pairs: Compared[], views: JudgeView[], z: number): Agreement {
  const around = (estimate: number, se: number, reach: number): Interval => ({
    estimate,
    lower: clamp(estimate - z * se, -reach, reach),
    upper: clamp(estimate + z * se, -reach, reach),
  });
  const agreed = agreementOn(pairs, z);
  const kappa = cohensKappa(pairs.map(ratingOf));
  const orders = views.flatMap(({ orders }) => orders ?? []);
  const position = orders.length > 0 ? positionEffect(orders) : null;
  const bias = lengthBias(
    pairs.filter(({ view }) => view.state === "judged").map((pair) => ({ ...pair, judge: pair.view.score })),
  );
  return {
    labels: pairs.length,
    agreement: agreed?.estimate ?? null,
    agreementInterval: agreed,
    ...(kappa.status === "estimated"
      ? { kappa: kappa.kappa, kappaSe: kappa.se, kappaInterval: around(kappa.kappa, kappa.se, 1) }
      : { kappa: null, kappaSe: null, kappaInterval: null }),
    positionConsistency: position?.consistency ?? null,
    firstSlotAdvantage: position?.firstSlotAdvantage ?? null,
    lengthBias: bias.status === "estimated" ? around(bias.slope, bias.se, Infinity) : null,
    confusion: confusionOf(pairs),
  };
}

export function currencyOf(
  pairs: (Compared & { givenAt: Date })[],
  now: Date,
): Pick<JudgeReport, "current" | "currentUntil" | "message"> {
  const stale = (message: string): ReturnType<typeof currencyOf> => ({ current: false, currentUntil: null, message });
  const fresh = pairs.filter(({ givenAt }) => now.getTime() - givenAt.getTime() < FRESH_MS);
  if (fresh.length < MIN_LABELS)
    return stale(`Calibration needs ${MIN_LABELS} labels under 30 days old, and has ${fresh.length}.`);
  const result = cohensKappa(fresh.map(ratingOf));
  if (result.status !== "estimated") return stale("The verdicts vary too little to measure agreement.");

  const least = result.kappa - ONE_SIDED_Z * result.se;
  const message = `On ${plural(fresh.length, "label")}, kappa is at least ${least.toFixed(2)}; calibration needs ${LEAST_KAPPA}.`;
  if (least < LEAST_KAPPA) return stale(message);
  const oldest = fresh.reduce((time, { givenAt }) => Math.min(time, givenAt.getTime()), Infinity);
  return { current: true, currentUntil: new Date(oldest + FRESH_MS).toISOString(), message };
}
