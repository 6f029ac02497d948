import { reviewBoundary, sizeAtLook } from "@/lib/rules/review-looks";
import { chooseSample, sizeOf } from "@/lib/rules/sampling";
import { viewOfJudge } from "@/lib/rules/verdicts";
import { preferenceOf } from "@/lib/stages/analysis/shadow-preference";
import { inclusionProbability } from "@/lib/stats/priority-sample";
import { difference } from "@/lib/stats/quantiles";
import { estimateRate, estimateRatio } from "@/lib/stats/ratios";
import { times } from "../definitions";
import { ratioSums } from "../in-memory-sums";
import { quantileLift, totalOf } from "./samples";
import * as textbook from "./textbook";

const { Z, normalMean } = textbook;

const TIES = 0.2;
const VERDICTS = { 1: "candidate", 0.5: "tie", 0: "production" };
const intervalOf = (result) => (result.status === "estimated" ? result : null);

/** A judge repeats the human score, except when it goes by length or by position instead. */
function judgmentsOf(chance, score, isLonger, { byLength = 0, byPosition = 0, atRandom = 0 }) {
  let view = VERDICTS[score];
  if (chance.happens(byLength)) view = isLonger ? "candidate" : "production";
  if (chance.happens(atRandom)) view = VERDICTS[Number(chance.happens(0.5))];
  const isSwayed = chance.happens(byPosition);
  return ["candidate", "production"].map((first) => ({ judge: "judge", first, verdict: isSwayed ? first : view }));
}

/** Half of the traffic favours the candidate by `spread` more than `wins`, and half by as much less, thread by thread. */
function threadOf(chance, unit, { wins, spread, turns, judge, undersampling, timeouts, lostLosses }) {
  const isKind = chance.happens(undersampling / (1 + undersampling));
  return times(chance.geometric(turns), () => {
    const isTie = chance.happens(TIES);
    const score = isTie ? 0.5 : Number(chance.happens(wins + (isKind ? spread : -spread)));
    const isLonger = chance.happens(0.8);
    const hasFailed = chance.happens(timeouts);
    return {
      unit,
      score,
      weight: isKind ? 1 : undersampling,
      state: hasFailed ? "candidate_failed" : score === 0 && chance.happens(lostLosses) ? "unknown" : "reviewable",
      productionLength: 400,
      candidateLength: 400 * Math.exp((isLonger ? 1 : -1) * chance.uniform()),
      judgments: judge ? judgmentsOf(chance, score, isLonger, judge) : [],
    };
  });
}

function preference({ threads = 1000, labels = 200, looks = 1, skippedLosses = 0, ...given }) {
  const traffic = { wins: 0.55, spread: 0, turns: 1, undersampling: 1, timeouts: 0, lostLosses: 0, ...given };
  const judges = traffic.judge ? ["judge"] : [];
  const sizes = times(looks, (look) => sizeAtLook(labels, look + 1, looks));
  const boundaries = sizes.map((read) => reviewBoundary({ read, items: labels, looks }, 0.05));
  return (chance) => {
    const pairs = times(threads, (thread) => threadOf(chance, String(thread), traffic)).flat();
    const reviewable = pairs.filter(({ state }) => state === "reviewable");
    const tickets = reviewable.map((pair) => {
      const views = judges.map((key) => viewOfJudge(pair.judgments, key));
      return { pair, views, uniform: chance.uniform(), size: sizeOf({ weight: pair.weight, views }) };
    });
    const { sample, rest } = chooseSample(tickets, [], labels);
    const skipped = new Set(sample.filter(({ pair }) => pair.score === 0 && chance.happens(skippedLosses)));

    const answers = sizes.map((read, look) => {
      for (const ticket of sample.slice(0, read)) {
        const inclusion = inclusionProbability(ticket, sample[read] ?? rest[0]);
        if (skipped.has(ticket)) ticket.pair.unknownAt = inclusion;
        else ticket.pair.label = { score: ticket.pair.score, inclusion };
      }
      const scores = traffic.judge
        ? tickets.map(({ views }) => views[0].score)
        : reviewable.flatMap(({ label }) => label?.score ?? []);
      return { docket: intervalOf(preferenceOf(pairs, judges, 0.05, boundaries[look])), textbook: normalMean(scores) };
    });
    return {
      truth: (1 - traffic.timeouts) * (TIES / 2 + (1 - TIES) * traffic.wins),
      docket: answers.map((answer) => answer.docket),
      textbook: answers.map((answer) => answer.textbook),
    };
  };
}

const lengthsOf = (threads) => threads.map(({ length }) => length);
const pick = (threads, read) => threads.map((pairs) => pairs.map(read));
const rateOf = (threads) =>
  intervalOf(estimateRate(ratioSums(threads.map(totalOf), lengthsOf(threads)), threads.flat().length, Z));

/** With `burst` below 1, failures gather in a few threads. */
function failures(chance, { threads, turns, burst, rates }) {
  return times(threads, () => {
    const frailty = burst ? chance.gammaFactor(burst) : 1;
    return times(chance.geometric(turns), () => {
      const draw = chance.uniform();
      // The same draw makes most of production's failures the candidate's too.
      const production = (chance.happens(0.7) ? draw : chance.uniform()) < rates[1] * frailty;
      return { candidate: Number(draw < rates[0] * frailty), production: Number(production) };
    });
  });
}

function errorRate(traffic) {
  return (chance) => {
    const failed = pick(failures(chance, traffic), ({ candidate }) => candidate);
    return { truth: traffic.rates[0], docket: rateOf(failed), textbook: normalMean(failed.flat()) };
  };
}

function errorRateChange(traffic) {
  return (chance) => {
    const changes = pick(failures(chance, traffic), ({ candidate, production }) => candidate - production);
    const [worse, better] = [1, -1].map((sign) => rateOf(pick(changes, (change) => Number(change === sign))));
    return {
      truth: traffic.rates[0] - traffic.rates[1],
      docket: difference(worse, better),
      textbook: normalMean(changes.flat()),
    };
  };
}

/** Both sides share each request's difficulty. The candidate is 10% higher, and has a habit of its own in each thread. */
function measures(chance, threads, [productionSigma, candidateSigma]) {
  return times(threads, () => {
    const [level, habit] = [chance.lognormalFactor(0.5), [chance.lognormalFactor(0.2), chance.lognormalFactor(0.2)]];
    return times(chance.geometric(3), () => {
      const difficulty = level * chance.lognormalFactor(0.5);
      return {
        production: difficulty * habit[0] * chance.lognormalFactor(productionSigma),
        candidate: 1.1 * difficulty * habit[1] * chance.lognormalFactor(candidateSigma),
      };
    });
  });
}

const sidesOf = (threads) => ["candidate", "production"].map((side) => pick(threads, (pair) => pair[side]));

function costRatio(threads, sigmas) {
  return (chance) => {
    const [candidate, production] = sidesOf(measures(chance, threads, sigmas));
    return {
      truth: 1.1,
      docket: intervalOf(estimateRatio(ratioSums(candidate.map(totalOf), production.map(totalOf)), Z)),
      textbook: textbook.normalRatio(candidate.flat(), production.flat()),
    };
  };
}

function latency(quantile, sigma) {
  return (chance) => {
    const [candidate, production] = sidesOf(measures(chance, 500, [sigma, sigma]));
    return {
      truth: 0.1,
      docket: quantileLift(candidate, production, quantile, Z),
      textbook: textbook.quantileLift(candidate.flat(), production.flat(), quantile),
    };
  };
}

const BIASED = { byLength: 0.3, byPosition: 0.15, atRandom: 0.1 };
const SCATTERED = { threads: 1000, turns: 1 };
const BURSTS = { threads: 200, turns: 8, burst: 0.1 };
const LONG_THREADS = { threads: 50, turns: 20, burst: 0.2 };

export const shadowGroups = [
  {
    title: "Shadow preference",
    textbook: "The mean of the judge's verdicts, or else of the labels, unweighted and with missing ones dropped.",
    cells: {
      "No judge": preference({}),
      "No judge, 50 labels, preference 86%": preference({ labels: 50, wins: 0.95 }),
      "No judge, 4 looks at 50 labels each": preference({ looks: 4 }),
      "A judge biased by length and position": preference({ judge: BIASED }),
      "The same, 50 labels": preference({ judge: BIASED, labels: 50 }),
      "A judge that errs on 3% by length, 50 labels": preference({ judge: { byLength: 0.03 }, labels: 50 }),
      "A judge that guesses": preference({ judge: { atRandom: 1 } }),
      "60 long threads that each lean one way": preference({ threads: 60, turns: 15, spread: 0.35 }),
      "30 such threads": preference({ threads: 30, turns: 15, spread: 0.35 }),
      "Hard traffic sampled at a fifth, biased judge": preference({ undersampling: 5, spread: 0.25, judge: BIASED }),
      "8% of the candidate's runs time out": preference({ timeouts: 0.08 }),
      "15% of its losses never arrive": preference({ lostLosses: 0.15 }),
      "Reviewers skip 15% of its losses": preference({ skippedLosses: 0.15 }),
    },
  },
  {
    title: "Shadow errors, cost and latency",
    textbook: "The normal interval, or order statistics, with every pair independent.",
    cells: {
      "Error rate 0.3%, 1,000 pairs": errorRate({ ...SCATTERED, rates: [0.003, 0] }),
      "Error rate 1% in bursts, 200 threads": errorRate({ ...BURSTS, rates: [0.01, 0] }),
      "Error rate 1% in rarer, larger bursts, 200 threads": errorRate({ ...BURSTS, burst: 0.02, rates: [0.01, 0] }),
      "Error rate 3% in bursts, 50 long threads": errorRate({ ...LONG_THREADS, rates: [0.03, 0] }),
      "Change in error rate, 0.5% against 0.2%, 1,000 pairs": errorRateChange({ ...SCATTERED, rates: [0.005, 0.002] }),
      "Change in error rate, 1% against 0.5% in bursts": errorRateChange({ ...BURSTS, rates: [0.01, 0.005] }),
      "Change in error rate, 3% against 1%, 50 long threads": errorRateChange({ ...LONG_THREADS, rates: [0.03, 0.01] }),
      "Cost ratio, 40 threads": costRatio(40, [0.3, 0.3]),
      "Cost ratio, 500 threads": costRatio(500, [0.3, 0.3]),
      "Cost ratio, the candidate's alone lognormal σ 1, 100 threads": costRatio(100, [0.3, 1]),
      "Cost ratio, the candidate's alone lognormal σ 1.5, 500 threads": costRatio(500, [0.3, 1.5]),
      "Cost ratio, the candidate's alone lognormal σ 1.5, 40 threads": costRatio(40, [0.3, 1.5]),
      "Cost ratio, the candidate's alone lognormal σ 2, 500 threads": costRatio(500, [0.3, 2]),
      "Change in p50, 500 threads": latency(0.5, 0.3),
      "Change in p95, 500 threads": latency(0.95, 0.3),
      "Change in p95, mostly noise, 500 threads": latency(0.95, 1.2),
    },
  },
];
