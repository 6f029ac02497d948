import { criticalValue, probit } from "./distributions";

export type Design = { alpha: number; power: number; controlPerTreatment: number };

/** Units in one treatment arm needed to tell `variantRate` from `controlRate`. */
export function unitsForProportions(controlRate: number, variantRate: number, design: Design): number {
  const k = design.controlPerTreatment;
  const pooled = (variantRate + k * controlRate) / (1 + k);
  const underNull = Math.sqrt(pooled * (1 - pooled) * (1 + 1 / k));
  const underEffect = Math.sqrt(variantRate * (1 - variantRate) + (controlRate * (1 - controlRate)) / k);
  const reach = criticalValue(design.alpha) * underNull + probit(design.power) * underEffect;
  return (reach / (variantRate - controlRate)) ** 2;
}

export function unitsForMeans(sd: number, effect: number, design: Design): number {
  const reach = criticalValue(design.alpha) + probit(design.power);
  return ((reach * sd) / effect) ** 2 * (1 + 1 / design.controlPerTreatment);
}
