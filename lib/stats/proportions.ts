import type { Comparison } from "./comparison";
import { bisect, clamp } from "./arithmetic";
import { probit, upperTail } from "./distributions";

export type Binomial = { units: number; events: number };

/** The hypothesis p₁ = ratio·p₀ + difference. */
type Hypothesis = { ratio: number; difference: number };

const SMALL_ARM = 100;
const LOG_RATIO_LIMIT = 30;

function logLikelihoodSlope({ units, events }: Binomial, rate: number): number {
  return (events > 0 ? events / rate : 0) - (events < units ? (units - events) / (1 - rate) : 0);
}

/** The Miettinen–Nurminen score statistic, and its skewness after Gart and Nam. */
export function score(variant: Binomial, control: Binomial, { ratio, difference }: Hypothesis): [number, number] {
  const variantRate = (rate: number): number => clamp(ratio * rate + difference, 0, 1);
  const p0 = bisect(
    Math.max(0, -difference / ratio),
    Math.min(1, (1 - difference) / ratio),
    (rate) => ratio * logLikelihoodSlope(variant, variantRate(rate)) + logLikelihoodSlope(control, rate) > 0,
  );
  const p1 = variantRate(p0);
  const [n1, n0] = [variant.units, control.units];
  const variance = ((p1 * (1 - p1)) / n1 + (ratio ** 2 * p0 * (1 - p0)) / n0) * ((n1 + n0) / (n1 + n0 - 1));
  if (variance === 0) return [0, 0];

  const gap = variant.events / n1 - (ratio * control.events) / n0 - difference;
  const third = (p1 * (1 - p1) * (1 - 2 * p1)) / n1 ** 2 - (ratio ** 3 * p0 * (1 - p0) * (1 - 2 * p0)) / n0 ** 2;
  return [gap / Math.sqrt(variance), third / variance ** 1.5];
}

export function compareProportions(variant: Binomial, control: Binomial, nominalZ: number): Comparison {
  if (variant.events > variant.units || control.events > control.units) return { status: "invalid_data" };
  if (variant.units === 0 || control.units === 0) return { status: "insufficient_data" };

  const z = Math.min(variant.units, control.units) < SMALL_ARM ? -probit(upperTail(nominalZ) / 2) : nominalZ;
  const plausible = (hypothesis: Hypothesis): boolean => {
    const [statistic, skew] = score(variant, control, hypothesis);
    return statistic <= z + (clamp(skew, 0, 3) * z ** 2) / 4 && statistic >= -z + (clamp(skew, -3, 0) * z ** 2) / 4;
  };

  const variantValue = variant.events / variant.units;
  const controlValue = control.events / control.units;
  const estimate = variantValue - controlValue;
  const effectLimit = (bound: number): number =>
    bisect(estimate, bound, (difference) => plausible({ ratio: 1, difference }));

  const logRatio = Math.max(Math.log(variantValue / controlValue), -LOG_RATIO_LIMIT);
  const liftLimit = (bound: number): number =>
    Math.expm1(bisect(logRatio, bound, (log) => plausible({ ratio: Math.exp(log), difference: 0 })));

  return {
    status: "estimated",
    controlValue,
    variantValue,
    effect: { estimate, lower: effectLimit(-1), upper: effectLimit(1) },
    lift:
      control.events === 0
        ? null
        : {
            estimate: variantValue / controlValue - 1,
            lower: variant.events === 0 ? -1 : liftLimit(-LOG_RATIO_LIMIT),
            upper: liftLimit(LOG_RATIO_LIMIT),
          },
  };
}
