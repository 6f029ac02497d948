import type { Interval } from "@/lib/contracts/primitives";
import type { OrUnsupported } from "./comparison";
import { sum } from "./arithmetic";

/** The classes that a judge and a person gave one pair, and the pair's design weight. */
export type Rating = { judge: number; human: number; weight: number };

export function wilson(share: number, trials: number, z: number): Interval {
  const shrink = 1 + z ** 2 / trials;
  const centre = (share + z ** 2 / (2 * trials)) / shrink;
  const reach = (z * Math.sqrt((share * (1 - share)) / trials + z ** 2 / (4 * trials ** 2))) / shrink;
  return { estimate: share, lower: Math.max(0, centre - reach), upper: Math.min(1, centre + reach) };
}

export function agreement(ratings: Rating[], z: number): Interval {
  const total = sum(ratings, ({ weight }) => weight);
  const agreed = sum(ratings, ({ judge, human, weight }) => (judge === human ? weight : 0));
  return wilson(agreed / total, total ** 2 / sum(ratings, ({ weight }) => weight ** 2), z);
}

function totals<Item>(
  items: Item[],
  classOf: (item: Item) => number,
  weightOf: (item: Item) => number,
): Map<number, number> {
  const byClass = new Map<number, number>();
  for (const item of items) byClass.set(classOf(item), (byClass.get(classOf(item)) ?? 0) + weightOf(item));
  return byClass;
}

/** Cohen's kappa with its delete-one jackknife error. */
export function cohensKappa(ratings: Rating[]): OrUnsupported<{ kappa: number; se: number }> {
  if (ratings.length < 2) return { status: "insufficient_data" };
  const weightOf = ({ weight }: Rating): number => weight;
  const byJudge = totals(ratings, ({ judge }) => judge, weightOf);
  const byHuman = totals(ratings, ({ human }) => human, weightOf);
  const total = sum(ratings, weightOf);
  const agreed = sum(ratings, ({ judge, human, weight }) => (judge === human ? weight : 0));

  const kappaWithout = ({ judge, human, weight }: Rating): number => {
    const observed = (agreed - (judge === human ? weight : 0)) / (total - weight);
    const chance = sum(byJudge, ([label, judged]) => {
      const labelled = (byHuman.get(label) ?? 0) - (label === human ? weight : 0);
      return ((judged - (label === judge ? weight : 0)) * labelled) / (total - weight) ** 2;
    });
    return chance > 1 - 1e-12 ? NaN : (observed - chance) / (1 - chance);
  };

  const kappa = kappaWithout({ judge: NaN, human: NaN, weight: 0 });
  const replicates = ratings.map(kappaWithout);
  const mean = sum(replicates, Number) / ratings.length;
  const se = Math.sqrt(((ratings.length - 1) / ratings.length) * sum(replicates, (value) => (value - mean) ** 2));
  return Number.isFinite(kappa + se) ? { status: "estimated", kappa, se } : { status: "no_variation" };
}

/** Krippendorff's alpha for ordinal scores. Each item lists the scores that different people gave it. */
export function ordinalAlpha(items: number[][]): OrUnsupported<{ alpha: number }> {
  const pairable = items.filter((scores) => scores.length > 1);
  const scores = pairable.flat();
  if (scores.length === 0) return { status: "insufficient_data" };

  // The ordinal distance between two scores is the squared gap between their mid-ranks.
  const frequencies = totals(scores, Number, () => 1);
  const midRank = (score: number): number =>
    sum(frequencies, ([other, count]) => (other < score ? count : other === score ? count / 2 : 0));
  const spread = (group: number[]): number => {
    const mean = sum(group, midRank) / group.length;
    return (group.length / (group.length - 1)) * sum(group, (score) => (midRank(score) - mean) ** 2);
  };

  if (frequencies.size === 1) return { status: "no_variation" };
  return { status: "estimated", alpha: 1 - sum(pairable, spread) / spread(scores) };
}

/** From a judge's scores for the candidate when it was shown first and when it was shown second. */
export function positionEffect(orders: { first: number; second: number }[]): {
  consistency: number;
  firstSlotAdvantage: number;
} {
  return {
    consistency: sum(orders, ({ first, second }) => Number(first === second)) / orders.length,
    firstSlotAdvantage: sum(orders, ({ first, second }) => first - second) / orders.length,
  };
}

/** The weighted slope of the judge's score minus the human's on the length predictor, with its HC3 error. */
export function lengthBias(
  points: { length: number; judge: number; human: number; weight: number }[],
): OrUnsupported<{ slope: number; se: number }> {
  if (points.length < 3) return { status: "insufficient_data" };
  const total = sum(points, ({ weight }) => weight);
  const meanLength = sum(points, ({ length, weight }) => weight * length) / total;
  const meanGap = sum(points, ({ judge, human, weight }) => weight * (judge - human)) / total;
  const centred = points.map(({ length, judge, human, weight }) => ({
    x: length - meanLength,
    y: judge - human - meanGap,
    weight,
  }));
  const spread = sum(centred, ({ x, weight }) => weight * x ** 2);
  const slope = sum(centred, ({ x, y, weight }) => weight * x * y) / spread;
  const influence = sum(centred, ({ x, y, weight }) => {
    const leverage = weight * (1 / total + x ** 2 / spread);
    return ((weight * x * (y - slope * x)) / (1 - leverage)) ** 2;
  });
  const se = Math.sqrt(influence) / spread;
  return spread > 1e-12 * total && Number.isFinite(se)
    ? { status: "estimated", slope, se }
    : { status: "no_variation" };
}
