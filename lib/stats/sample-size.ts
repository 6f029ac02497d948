import { criticalValue, probit, upperTail } from "./distributions";

/** An effect, and the standard error of its estimate for a sample of one: with no effect, and with this one. */
export type Signal = { effect: number; underNull: number; underEffect: number };

/** The sample is the number of units in one treatment arm, each with `k` controls. */
export function signalOfProportions(controlRate: number, variantRate: number, k: number): Signal {
  const pooled = (variantRate + k * controlRate) / (1 + k);
  return {
    effect: Math.abs(variantRate - controlRate),
    underNull: Math.sqrt(pooled * (1 - pooled) * (1 + 1 / k)),
    underEffect: Math.sqrt(variantRate * (1 - variantRate) + (controlRate * (1 - controlRate)) / k),
  };
}

export function signalOfMeans(sd: number, effect: number, k: number): Signal {
  const se = sd * Math.sqrt(1 + 1 / k);
  return { effect, underNull: se, underEffect: se };
}

export function sampleFor({ effect, underNull, underEffect }: Signal, alpha: number, power: number): number {
  return ((criticalValue(alpha) * underNull + probit(power) * underEffect) / effect) ** 2;
}

export function powerAt({ effect, underNull, underEffect }: Signal, alpha: number, sample: number): number {
  return upperTail((criticalValue(alpha) * underNull - effect * Math.sqrt(sample)) / underEffect);
}
