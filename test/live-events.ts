import { abDefinition, times } from "./definitions";

export const liveDefinition = (changes = {}) =>
  abDefinition({
    traffic: "assigned",
    metrics: [
      { use: "resolution", role: "primary" },
      { use: "pii_incidents", role: "guardrail", margin: 0.05, abort: true },
    ],
    ...changes,
  });

/** Events for `liveDefinition`, as an application would send them now. */
export function visitsOf(experiment, count, variantOf) {
  const time = new Date().toISOString();
  return times(count, (i) => {
    const unit = `account-${i}`;
    const outcome = (name, value) => ({
      type: "outcome",
      id: name + unit,
      unitType: "account",
      unit,
      name,
      value,
      time,
    });
    const exposure = { type: "exposure", experiment, version: 1, unit, variant: variantOf(unit, i), time };
    return [exposure, outcome("resolved", i % 3 > 0), outcome("pii_incident", 0)];
  }).flat();
}
