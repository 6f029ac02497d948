import { describeMetric, describeRules } from "./ab-sentences";
import {
  countsUnits,
  type JudgedPoint,
  type MonitorDefinition,
  type MonitorSummary,
  type Point,
  withoutExposure,
} from "./monitors";
import { asSentence, formatCount, formatDuration, formatTime, formatValue, nameOf, plural, scalesOf } from "./wording";

export function titleOf({ title, contract }: MonitorDefinition): string {
  return title ?? nameOf(contract);
}

export function formatMeasured({ contract }: MonitorDefinition, value: number): string {
  return formatValue(value, scalesOf(contract).value);
}

export function formatSample({ contract }: MonitorDefinition, denominator: number): string {
  if (contract.type === "ratio") return `${formatCount(denominator)} “${contract.per}”`;
  return plural(denominator, countsUnits(contract) ? "unit" : "event");
}

export function describeThreshold(monitor: MonitorDefinition): string {
  const sides = Object.entries({ below: monitor.alertBelow, above: monitor.alertAbove });
  return sides
    .flatMap(([side, limit]) => (limit === undefined ? [] : `${side} ${formatMeasured(monitor, limit)}`))
    .join(" or ");
}

export function describeMeasure({ contract, period, unit }: MonitorDefinition): string {
  const measure = describeMetric(withoutExposure(contract));
  return asSentence(`${measure}, in periods of ${formatDuration(period)}, from outcomes of the unit type “${unit}”`);
}

/** Where this differs from the same metric in an experiment. Empty if nowhere. */
export function describeDifferences({ contract, among }: MonitorDefinition): string {
  const { event, window, exclude } = contract;
  const units = among
    ? `A unit counts in a period in which it sent “${among}” or “${event}”.`
    : `A unit counts only in a period in which it sent “${event}”, so send a 0 when nothing happened.`;
  return [
    countsUnits(contract) && units,
    window && `The metric's window of ${formatDuration(window)} does not apply: there is no exposure to start it.`,
    exclude.length > 0 &&
      `Units where ${describeRules(exclude, "disjunction")} are not left out: outcomes carry no attributes.`,
  ]
    .filter(Boolean)
    .join("\n");
}

function describePeriod({ period }: MonitorDefinition, { start }: Point): string {
  return `the ${formatDuration(period).replace(/^1 /, "")} from ${formatTime(start)}`;
}

export function describeJudgedPoint(monitor: MonitorDefinition, point: JudgedPoint): string {
  const figure = `${formatMeasured(monitor, point.value)} over ${formatSample(monitor, point.denominator)}`;
  const verdict = point.state === "breached" ? "which is" : "which is not";
  return `${figure} in ${describePeriod(monitor, point)}, ${verdict} ${describeThreshold(monitor)}.`;
}

/** What the monitor last found, in one sentence. */
export function describeLatest({ definition, latest }: MonitorSummary): string {
  if (!latest) return "The worker has not measured it yet.";
  if (latest.value !== null) return describeJudgedPoint(definition, latest);
  const period = describePeriod(definition, latest);
  if (latest.state === "no_data")
    return `No “${definition.contract.event}” of the unit type “${definition.unit}” came for ${period}.`;
  const [sample, minimum] = [formatSample(definition, latest.denominator), formatCount(definition.minimumSample)];
  return `Only ${sample} in ${period}. A value needs ${minimum}.`;
}
