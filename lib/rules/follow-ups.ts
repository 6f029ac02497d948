import { baselinePath, type Path } from "@/lib/contracts/draft-text";
import type { SealedRecord } from "@/lib/contracts/record";
import { sum } from "@/lib/stats/arithmetic";
import { rounded } from "./past-figures";
import { primaryOf } from "./planning";

type Changes = [Path, unknown][];

/** Twice the data narrows an interval by under a third, so less is seldom worth another try. */
const GROWTH = 2;

/** The primary's value in the control arm, overall or in one segment, as the next plan's baseline. */
function observedBaseline(record: SealedRecord, attribute?: string, value?: string): Changes {
  const primary = record.kind === "ab" ? primaryOf(record.definition) : undefined;
  if (record.kind !== "ab" || !primary) return [];
  const finding = record.findings.find(
    ({ metric, segment }) => metric === primary.key && segment?.attribute === attribute && segment?.value === value,
  );
  if (finding?.status !== "estimated") return [];
  return [[baselinePath(primary, record.definition.metrics.indexOf(primary)), rounded(finding.controlValue)]];
}

export function gatherMore(record: SealedRecord): Changes {
  if (record.kind === "ab") {
    const { duration, units: planned = 0 } = record.definition.plan;
    // Long-lived units are all there already, so more data means more time.
    const longer = duration?.replace(/\d+/, (length) => String(Math.min(9999, GROWTH * Number(length))));
    if (longer) return [[["plan", "duration"], longer]];
    const units = Math.max(GROWTH * sum(Object.values(record.units), Number), planned);
    return [[["plan", "units"], units], ...observedBaseline(record)];
  }
  const { review } = record.definition;
  const labels = Math.max(GROWTH * record.preference.labels, review.labels);
  const pairs: Changes = [[["plan", "pairs"], Math.max(GROWTH * record.pairs, labels)]];
  return review.source === "queue" ? [...pairs, [["review", "labels"], labels]] : pairs;
}

/** The same comparison, for one segment alone. */
export function confirmSegment(record: SealedRecord, attribute: string, value: string): Changes {
  const { title, eligibility, segments } = record.definition;
  const where = `${attribute} is ${value}`;
  return [
    [["title"], `${title}, where ${where}`.slice(0, 200)],
    [
      ["hypothesis"],
      `An exploratory finding in version ${record.version} of ${record.experiment} holds on fresh data, where ${where}.`,
    ],
    [["eligibility"], [...eligibility.filter((rule) => rule.attribute !== attribute), { attribute, in: [value] }]],
    [["segments"], segments.filter((segment) => segment.attribute !== attribute)],
    ...observedBaseline(record, attribute, value),
  ];
}
