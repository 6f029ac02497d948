import type { AbDefinition } from "@/lib/contracts/ab-definition";
import { baselinePath } from "@/lib/contracts/draft-text";
import { eventsOf, type Metric } from "@/lib/contracts/metric";
import type { Suggestion } from "@/lib/contracts/planner";
import type { AbAnalysis, EstimatedFinding } from "@/lib/contracts/ab-record";
import type { Provenance } from "@/lib/contracts/record";
import { formatValue, nameOf, scalesOf } from "@/lib/contracts/wording";
import { sum } from "@/lib/stats/arithmetic";
import { criticalValue } from "@/lib/stats/distributions";
import { baselineOf, decidingMetrics } from "./planning";

export type PastRecord = AbAnalysis & Pick<Provenance, "experiment">;

/** Two metrics measure the same thing if they agree in all of this, whatever they are called. */
function measureOf(metric: Metric): string {
  const { quantile, above } = metric as { quantile?: number; above?: number };
  return JSON.stringify([metric.type, eventsOf(metric), metric.window, metric.exclude, quantile, above, metric.cap]);
}

export function rounded(value: number): number {
  return Number(value.toPrecision(3));
}

/** The spread between units that would give the finding's interval, which serves for every type of metric. */
function sdOf({ effect, confidence, criticalValue: z, sums }: EstimatedFinding): number {
  const se = (effect.upper - effect.lower) / 2 / (z ?? criticalValue(1 - confidence));
  return se / Math.sqrt(1 / sums.control.units! + 1 / sums.variant.units!);
}

function* metricSuggestions(
  definition: AbDefinition,
  metric: Metric,
  index: number,
  records: PastRecord[],
): Generator<Suggestion> {
  for (const { experiment, definition: past, findings } of records) {
    const twin = past.metrics.find((other) => measureOf(other) === measureOf(metric));
    const finding = findings.find((each) => each.metric === twin?.key && !each.segment);
    if (finding?.status !== "estimated") continue;

    const [baseline, sd] = [rounded(finding.controlValue), rounded(sdOf(finding))];
    if (baselineOf(definition, metric) !== baseline) {
      const path = baselinePath(metric, index);
      yield {
        label: `${nameOf(metric)} was ${formatValue(baseline, scalesOf(metric).value)} in ${experiment}`,
        path,
        value: baseline,
      };
    }
    // An adjusted interval shows only the spread that the adjustment left.
    if (metric.type !== "proportion" && !finding.adjustment && sd > 0 && metric.sd !== sd) {
      const label = `${nameOf(metric)} had a standard deviation of ${formatValue(sd, "number")} in ${experiment}`;
      yield { label, path: ["metrics", index, "sd"], value: sd };
    }
    return;
  }
}

/** From the control arms of sealed records, newest first, that assigned the same unit among the same eligible. */
export function suggestFigures(definition: AbDefinition, sealed: PastRecord[]): Suggestion[] {
  const populationOf = ({ unit, eligibility, plan }: AbDefinition): string =>
    JSON.stringify([unit, plan.duration, eligibility.map((rule) => [rule.attribute, rule.in])]);
  const records = sealed.filter((record) => populationOf(record.definition) === populationOf(definition));
  const suggestions = definition.metrics.flatMap((metric, index) =>
    decidingMetrics(definition).includes(metric) ? [...metricSuggestions(definition, metric, index, records)] : [],
  );

  const timed = records.find(({ exposureDays }) => (exposureDays ?? 0) >= 1);
  const perDay = timed && rounded(sum(Object.values(timed.units), Number) / timed.exposureDays!);
  if (!perDay || perDay === definition.plan.unitsPerDay) return suggestions;
  const label = `${timed.experiment} had ${formatValue(perDay, "number")} new units a day`;
  return [...suggestions, { label, path: ["plan", "unitsPerDay"], value: perDay }];
}
