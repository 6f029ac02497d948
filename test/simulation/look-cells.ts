import { boundariesOf } from "@/lib/rules/looks";
import { logAbortThreshold, logEvidenceOfHarm } from "@/lib/stats/abort";
import { compareProportions } from "@/lib/stats/proportions";
import { compareRatios } from "@/lib/stats/ratios";
import { isMismatch } from "@/lib/stats/sample-ratio";
import { criticalValue } from "@/lib/stats/distributions";
import { times } from "../definitions";
import { ratioSums } from "../in-memory-sums";
import { wald, welch, Z } from "./textbook";

const evenly = (looks) => times(looks, (look) => (look + 1) / looks);

/** `grow` gives each arm's data once that share of its planned units is in. A run misses if any look does. */
function looking(information, { grow, compare, plain, truth }, stopping = "group_sequential") {
  const boundaries = boundariesOf({ plan: { stopping } }, information, 0.05, true);
  return (chance) => {
    const looks = information.map(grow(chance));
    return {
      truth,
      docket: looks.map((arms, look) => compare(...arms, boundaries[look]).effect),
      textbook: looks.map((arms) => plain(...arms)),
    };
  };
}

function proportion(sizes, rates) {
  const grow = (chance) => {
    let arms = sizes.map(() => ({ units: 0, events: 0 }));
    return (share) =>
      (arms = arms.map(({ units, events }, arm) => {
        const added = Math.round(share * sizes[arm]) - units;
        return { units: units + added, events: events + chance.binomial(added, rates[arm]) };
      }));
  };
  return { grow, compare: compareProportions, plain: wald, truth: rates[0] - rates[1] };
}

function skewedMean(sizes) {
  const grow = (chance) => {
    const arms = sizes.map((size) => times(size, () => chance.lognormalFactor(1.5)));
    return (share) => arms.map((values) => values.slice(0, share * values.length));
  };
  const compare = (variant, control, z) => compareRatios(ratioSums(variant), ratioSums(control), z);
  return { grow, compare, plain: welch, truth: 0 };
}

/** Asks after every `every` of `total` things, each of which falls to the treatment with its planned `share`. */
function watching({ share, total, every }, docket, textbook) {
  return (chance) => {
    const alarms = { docket: false, textbook: false };
    for (let variant = 0, seen = every; seen <= total; seen += every) {
      variant += chance.binomial(every, share);
      const score = (variant - seen * share) / Math.sqrt(seen * share * (1 - share));
      alarms.docket ||= docket(variant, seen - variant);
      alarms.textbook ||= textbook(score);
    }
    return alarms;
  };
}

const aborts = (share) =>
  watching(
    { share, total: 500, every: 1 },
    (variant, control) => logEvidenceOfHarm({ variant, control }, share) >= logAbortThreshold(1),
    (score) => score > criticalValue(0.1),
  );

const sampleRatio = (share) =>
  watching(
    { share, total: 50_000, every: 250 },
    (variant, control) => isMismatch([variant, control], [share, 1 - share]),
    (score) => Math.abs(score) > Z,
  );

const COMMON = proportion([4000, 4000], [0.62, 0.6]);

export const lookGroups = [
  {
    title: "Repeated looks",
    textbook: "The usual 95% interval at every look.",
    cells: {
      "4 looks, 62% against 60%, 4,000 / 4,000": looking(evenly(4), COMMON),
      "10 looks, the same": looking(evenly(10), COMMON),
      "Looks at 10%, 45%, 90% and 130% of the plan, the same": looking([0.1, 0.45, 0.9, 1.3], COMMON),
      "4 looks, 0.3% in both, 1,000 / 9,000": looking(evenly(4), proportion([1000, 9000], [0.003, 0.003])),
      "4 looks, lognormal σ 1.5, 200 / 1,800": looking(evenly(4), skewedMean([200, 1800])),
      "Confidence sequence, 10 looks, 62% against 60%": looking(evenly(10), COMMON, "confidence_sequence"),
      "Confidence sequence, 10 looks, lognormal σ 1.5, 400 / 3,600": looking(
        evenly(10),
        skewedMean([400, 3600]),
        "confidence_sequence",
      ),
    },
  },
  {
    title: "False alarms",
    textbook: "A z test at 5% each time; one-sided for an abort. Docket's sample-ratio check is set at 0.1%.",
    cells: {
      "Abort rule after each of 500 incidents, 50/50": aborts(0.5),
      "Abort rule after each of 500 incidents, 10/90": aborts(0.1),
      "Sample ratio, 200 times over 50,000 units, 50/50": sampleRatio(0.5),
      "Sample ratio, 200 times over 50,000 units, 5/95": sampleRatio(0.05),
    },
  },
];
