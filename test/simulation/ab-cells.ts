import { alphaPerTreatment } from "@/lib/rules/planning";
import { lessPrePeriod } from "@/lib/stats/covariates";
import { criticalValue } from "@/lib/stats/distributions";
import { compareFewUnits } from "@/lib/stats/few-units";
import { compareProportions } from "@/lib/stats/proportions";
import { compareRatios } from "@/lib/stats/ratios";
import { times } from "../definitions";
import { capped, compareWithCuped, ratioSums } from "../in-memory-sums";
import { quantileLift, totalOf } from "./samples";
import * as textbook from "./textbook";

const { Z, dividedBy, meanOf, wald, welch } = textbook;

// Everywhere, the treatment comes first and the control second.
const binomialArm = (chance, units, rate) => ({ units, events: chance.binomial(units, rate) });

function rates(sizes, [treated, untreated], scale = "effect") {
  return (chance) => {
    const [variant, control] = [binomialArm(chance, sizes[0], treated), binomialArm(chance, sizes[1], untreated)];
    const plain = wald(variant, control);
    return {
      truth: scale === "lift" ? treated / untreated - 1 : treated - untreated,
      docket: compareProportions(variant, control, Z)[scale],
      textbook: scale === "lift" ? dividedBy(control.events / control.units, plain) : plain,
    };
  };
}

function threeTreatments(chance) {
  const [control, ...treatments] = times(4, () => binomialArm(chance, 2000, 0.3));
  const z = criticalValue(alphaPerTreatment({ plan: { alpha: 0.05 }, variants: [control, ...treatments] }));
  return {
    truth: 0,
    docket: treatments.map((variant) => compareProportions(variant, control, z).effect),
    textbook: treatments.map((variant) => wald(variant, control)),
  };
}

const lognormal = (sigma) => (chance) => chance.lognormalFactor(sigma);
const pareto = (chance) => chance.paretoFactor(2.5);
const mostlyZero = (chance) => (chance.happens(0.05) ? 20 * chance.lognormalFactor(1) : 0);

/** `draw` has a mean of 1. */
function means(sizes, draw, { lift = 0, scale = "effect", cap } = {}) {
  return (chance) => {
    const drawn = [times(sizes[0], () => (1 + lift) * draw(chance)), times(sizes[1], () => draw(chance))];
    const [variant, control] = cap ? capped(drawn, cap).arms : drawn;
    const plain = welch(variant, control);
    return {
      truth: lift,
      docket: compareRatios(ratioSums(variant), ratioSums(control), Z)[scale],
      textbook: scale === "lift" ? dividedBy(meanOf(control), plain) : plain,
    };
  };
}

/** A unit keeps its habit from before the test, and one in five has no history. */
function cuped(sizes, scale) {
  return (chance) => {
    const drawn = [1.1, 1].map((level, arm) =>
      times(sizes[arm], () => {
        const habit = chance.lognormalFactor(1);
        const before = chance.happens(0.2) ? null : habit * chance.lognormalFactor(0.4);
        return { y: level * habit * chance.lognormalFactor(0.4), before };
      }),
    );
    const usual = meanOf(drawn.flat().flatMap(({ before }) => before ?? []));
    const [variant, control] = drawn.map((units) => ({
      y: units.map(({ y }) => y),
      x: units.map(({ before }) => before ?? usual),
    }));
    const plain = welch(variant.y, control.y);
    return {
      truth: 0.1,
      docket: compareWithCuped(variant, control, Z)[scale],
      textbook: scale === "lift" ? dividedBy(meanOf(control.y), plain) : plain,
    };
  };
}

const fewRequests = (chance) => chance.geometric(5);
const unevenRequests = (chance) => Math.ceil(8 * chance.lognormalFactor(1.2));

/** Each unit's requests, which share the unit's own level. The treatment is 10% higher in every statistic. */
function requestsByUnit(chance, sizes, requests) {
  return [1.1, 1].map((level, arm) =>
    times(sizes[arm], () => {
      const own = level * chance.lognormalFactor(0.5);
      return times(requests(chance), () => own * chance.lognormalFactor(0.5));
    }),
  );
}

function averages(sizes, requests) {
  return (chance) => {
    const [variant, control] = requestsByUnit(chance, sizes, requests);
    const sumsOf = (units) =>
      ratioSums(
        units.map(totalOf),
        units.map(({ length }) => length),
      );
    return {
      truth: 0.1,
      docket: compareRatios(sumsOf(variant), sumsOf(control), Z).effect,
      textbook: welch(variant.flat(), control.flat()),
    };
  };
}

function costPerResolution(sizes) {
  return (chance) => {
    const arms = requestsByUnit(chance, sizes, fewRequests).map((units) =>
      units.map((costs) => ({ costs, resolved: costs.map(() => Number(chance.happens(0.25))) })),
    );
    const [variant, control] = arms.map((units) => {
      const [costs, resolved] = [units.map((unit) => unit.costs), units.map((unit) => unit.resolved)];
      return {
        sums: ratioSums(costs.map(totalOf), resolved.map(totalOf)),
        ...textbook.normalRatio(costs.flat(), resolved.flat()),
      };
    });
    const reach = Math.hypot(variant.upper - variant.estimate, control.upper - control.estimate);
    return {
      truth: 0.1 / 0.25,
      docket: compareRatios(variant.sums, control.sums, Z).effect,
      textbook: textbook.around(variant.estimate - control.estimate, reach),
    };
  };
}

function p95(sizes, requests) {
  return (chance) => {
    const [variant, control] = requestsByUnit(chance, sizes, requests);
    return {
      truth: 0.1,
      docket: quantileLift(variant, control, 0.95, Z),
      textbook: textbook.quantileLift(variant.flat(), control.flat(), 0.95),
    };
  };
}

/** `gain` is what the treatment adds to one tenant, and has a mean of 0.2. */
function tenants(sizes, { spread, gain = () => 0.2, hasPast = false }) {
  return (chance) => {
    const arms = sizes.map((size, arm) =>
      times(size, () => {
        const level = chance.lognormalFactor(spread);
        const value = level + 0.1 * chance.normal() + (arm === 0 ? gain(chance) : 0);
        return { value, before: hasPast ? level + 0.1 * chance.normal() : null };
      }),
    );
    const [variant, control] = lessPrePeriod(arms);
    return { truth: 0.2, docket: compareFewUnits(variant, control, Z).effect, textbook: welch(variant, control) };
  };
}

export const abGroups = [
  {
    title: "Proportions",
    textbook: "Wald's interval; for a lift, divided by the control's rate.",
    cells: {
      "62% against 60%, 2,000 / 2,000": rates([2000, 2000], [0.62, 0.6]),
      "15% against 10%, 40 / 40": rates([40, 40], [0.15, 0.1]),
      "Rare: 0.4% against 0.1%, 1,000 / 1,000": rates([1000, 1000], [0.004, 0.001]),
      "Rare: 0.3% in both, 500 / 4,500": rates([500, 4500], [0.003, 0.003]),
      "Lift: 2% against 1%, 1,000 / 1,000": rates([1000, 1000], [0.02, 0.01], "lift"),
      "Any of three treatments, 2,000 each": threeTreatments,
    },
  },
  {
    title: "Means",
    textbook: "Welch's t interval, without CUPED; for a lift, divided by the control's mean.",
    cells: {
      "Lognormal σ 1, 30 / 30": means([30, 30], lognormal(1)),
      "Lognormal σ 1.5, +20%, 500 / 500": means([500, 500], lognormal(1.5), { lift: 0.2 }),
      "Lognormal σ 1.5, 200 / 1,800": means([200, 1800], lognormal(1.5)),
      "Lognormal σ 2, 200 / 1,800": means([200, 1800], lognormal(2)),
      "Lognormal σ 2 capped at p99, 200 / 1,800": means([200, 1800], lognormal(2), { cap: 0.99 }),
      "Pareto α 2.5, 200 / 1,800": means([200, 1800], pareto),
      "95% zeros, 200 / 1,800": means([200, 1800], mostlyZero),
      "Lift: lognormal σ 1.5, +50%, 500 / 500": means([500, 500], lognormal(1.5), { lift: 0.5, scale: "lift" }),
      "Lift: lognormal σ 1.5, +20%, 200 / 1,800": means([200, 1800], lognormal(1.5), { lift: 0.2, scale: "lift" }),
      "CUPED, +10%, 200 / 1,800": cuped([200, 1800], "effect"),
      "CUPED lift, +10%, 500 / 500": cuped([500, 500], "lift"),
    },
  },
  {
    title: "Ratios and p95, clustered by unit",
    textbook: "Every request counts as independent.",
    cells: {
      "Average, 300 / 300": averages([300, 300], fewRequests),
      "Average, 100 / 900": averages([100, 900], fewRequests),
      "Average, very uneven units, 40 / 40": averages([40, 40], unevenRequests),
      "Cost per resolution, 100 / 900": costPerResolution([100, 900]),
      "p95, one request a unit, 1,000 / 1,000": p95([1000, 1000], () => 1),
      "p95, 400 / 400": p95([400, 400], fewRequests),
      "p95, 200 / 1,800": p95([200, 1800], fewRequests),
      "p95, very uneven units, 300 / 300": p95([300, 300], unevenRequests),
    },
  },
  {
    title: "Eleven tenants",
    textbook: "Welch's t interval on one value a tenant.",
    cells: {
      "Alike, 5 / 6": tenants([5, 6], { spread: 0.2 }),
      "Skewed, 2 / 9": tenants([2, 9], { spread: 1 }),
      "Skewed, 3 / 8": tenants([3, 8], { spread: 1 }),
      "Skewed, less the pre-period, 2 / 9": tenants([2, 9], { spread: 1, hasPast: true }),
      "The effect differs by tenant, 3 / 8": tenants([3, 8], {
        spread: 0.2,
        gain: (chance) => 0.2 + 0.6 * chance.normal(),
      }),
    },
  },
];
