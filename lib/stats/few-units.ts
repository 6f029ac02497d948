import binomialCoefficient from "@stdlib/math-base-special-binomcoef";
import { randomInt, randomLcg } from "d3-random";
import { bisect, sum } from "./arithmetic";
import type { Comparison } from "./comparison";
import { studentCritical, upperTail } from "./distributions";

const MOST_ASSIGNMENTS = 10_000;
const ROUNDING = 1e-9;

/** Sums over some units of y, y², t and y·t, where t is 1 for a unit that was in fact treated. */
type Moments = { n: number; y: number; y2: number; t: number; yt: number };

/** With fewer possible assignments than 1/tail, not even the most extreme one is surprising. */
export function canCompareFewUnits(variantUnits: number, controlUnits: number, z: number): boolean {
  return (
    Math.min(variantUnits, controlUnits) > 1 &&
    binomialCoefficient(variantUnits + controlUnits, variantUnits) >= 1 / upperTail(z)
  );
}

function* combinations(size: number, choose: number, from = 0): Generator<number[], void, void> {
  if (choose === 0) return yield [];
  for (let first = from; first <= size - choose; first++) {
    for (const rest of combinations(size, choose - 1, first + 1)) yield [first, ...rest];
  }
}

/** The observed choice, and others drawn from a fixed seed so that a record can be rebuilt. */
function* sampledCombinations(size: number, choose: number): Generator<number[]> {
  const draw = randomInt.source(randomLcg(0.5));
  const deck = Array.from({ length: size }, (_, index) => index);
  for (let count = 0; count < MOST_ASSIGNMENTS; count++) {
    yield deck.slice(0, choose);
    for (let place = 0; place < choose; place++) {
      const other = draw(place, size)();
      [deck[place], deck[other]] = [deck[other]!, deck[place]!];
    }
  }
}

/** A group's mean and its variance, once `shift` has been taken off the treated units. */
function meanOf({ n, y, y2, t, yt }: Moments, shift: number): { mean: number; variance: number } {
  const total = y - shift * t;
  const squares = y2 - 2 * shift * yt + shift ** 2 * t;
  return { mean: total / n, variance: Math.max(0, squares - total ** 2 / n) / (n * (n - 1)) };
}

/** The limits for `first` minus `second`, where `first` is the smaller arm. Null when an arm is constant. */
function envelope(first: number[], second: number[], z: number): [number, number] | null {
  const centre = sum([...first, ...second], Number) / (first.length + second.length);
  const values = [...first, ...second].map((value) => value - centre);
  const momentsOf = (units: number[]): Moments => {
    const treated = units.filter((unit) => unit < first.length);
    const valueOf = (unit: number): number => values[unit]!;
    return {
      n: units.length,
      y: sum(units, valueOf),
      y2: sum(units, (unit) => valueOf(unit) ** 2),
      t: treated.length,
      yt: sum(treated, valueOf),
    };
  };
  const all = momentsOf([...values.keys()]);
  const welch = (group: Moments, shift: number): { gap: number; se: number; isConstant: boolean } => {
    const rest = {
      n: all.n - group.n,
      y: all.y - group.y,
      y2: all.y2 - group.y2,
      t: all.t - group.t,
      yt: all.yt - group.yt,
    };
    const [inside, outside] = [meanOf(group, shift), meanOf(rest, shift)];
    const isConstant = Math.min(inside.variance, outside.variance) <= 1e-14 * all.y2 + (1e-12 * centre) ** 2;
    return { gap: inside.mean - outside.mean, se: Math.sqrt(inside.variance + outside.variance), isConstant };
  };

  const observed = momentsOf([...first.keys()]);
  const { gap, se, isConstant } = welch(observed, 0);
  if (isConstant) return null;

  const isEnumerable = binomialCoefficient(values.length, first.length) <= MOST_ASSIGNMENTS;
  const assignments = Array.from(
    (isEnumerable ? combinations : sampledCombinations)(values.length, first.length),
    momentsOf,
  );
  const limit = (side: 1 | -1): number => {
    const isPlausible = (shift: number): boolean => {
      const threshold = (-side * (gap - shift)) / se - ROUNDING;
      const asExtreme = assignments.filter((group) => {
        const other = welch(group, shift);
        return -side * other.gap >= threshold * other.se;
      });
      return asExtreme.length / assignments.length > upperTail(z) + ROUNDING;
    };
    const byWelch = gap + side * studentCritical(z, first.length - 1) * se;
    return isPlausible(byWelch) ? bisect(byWelch, gap + side * 1000 * se, isPlausible) : byWelch;
  };
  return [limit(-1), limit(1)];
}

/**
 * For arms too small for a large-sample interval, from one value a unit: the wider, on each side, of Welch's interval
 * on Hsu's degrees of freedom and the inverted randomisation test of Welch's statistic.
 */
export function compareFewUnits(variant: number[], control: number[], z: number): Comparison {
  if (!canCompareFewUnits(variant.length, control.length, z)) return { status: "insufficient_data" };
  const isVariantSmaller = variant.length <= control.length;
  const limits = isVariantSmaller ? envelope(variant, control, z) : envelope(control, variant, z);
  if (!limits) return { status: "no_variation" };

  const [lower, upper] = isVariantSmaller ? limits : [-limits[1], -limits[0]];
  const [variantValue, controlValue] = [sum(variant, Number) / variant.length, sum(control, Number) / control.length];
  return {
    status: "estimated",
    controlValue,
    variantValue,
    effect: { estimate: variantValue - controlValue, lower, upper },
    lift: null,
  };
}
