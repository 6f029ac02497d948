// The top of a result page, in plain words. Every figure in them is read from the record.
import type { AbAnalysis } from "./ab-record";
import type { RecordBody } from "./record";
import type { Action } from "./record-parts";
import type { ShadowAnalysis } from "./shadow-record";
import { ACTION_NAMES, formatCount, formatList, formatValue, nameOf, NO_ESTIMATE, plural, scalesOf } from "./wording";

const DIRECTIONS = {
  better: "All of that range is an improvement.",
  worse: "All of that range is worse than today.",
  unclear: "That range includes no change at all.",
};

export function describeAction(record: RecordBody, action: Action, variant: string | null): string {
  const treatments = record.kind === "ab" ? record.arms.slice(1).map((arm) => arm.variant) : ["the candidate"];
  const rejected = treatments.length > 1 ? "every treatment" : treatments[0];
  const headlines: Record<Action, string> = {
    ship: `Ship ${variant ?? "the candidate"}${record.recommendation.excluded?.length ? ", with exceptions" : ""}`,
    reject: `Reject ${rejected}`,
    gather_more: "Gather more evidence",
    investigate: "Investigate before deciding",
  };
  return headlines[action];
}

function abCertainty({ definition, findings, recommendation }: AbAnalysis): string[] {
  const primary = definition.metrics.find(({ role }) => role === "primary")!;
  const figure = (value: number): string => formatValue(value, scalesOf(primary).effect);
  return findings
    .filter(({ metric, segment }) => metric === primary.key && !segment)
    .filter(({ variant }) => variant === (recommendation.variant ?? variant))
    .map((finding) => {
      const subject = `${finding.variant} changes ${nameOf(primary)}`;
      if (finding.status !== "estimated")
        return `Nothing can be said of how ${subject}. ${NO_ESTIMATE[finding.status]}.`;
      const { confidence, effect, direction, sums } = finding;
      const units = (sums.control.units ?? 0) + (sums.variant.units ?? 0);
      return `${formatValue(confidence, "share")} confident that ${subject} by between ${figure(effect.lower)} and ${figure(effect.upper)}, from ${formatCount(units)} ${definition.unit} units. ${DIRECTIONS[direction]}`;
    });
}

function shadowCertainty({ preference, pairs }: ShadowAnalysis): string[] {
  const basis = `${plural(preference.labels, "label")} among ${plural(pairs, "pair")}`;
  if (preference.status !== "estimated")
    return [`Nothing can be said of what people prefer, from ${basis}. ${NO_ESTIMATE[preference.status]}.`];
  const [confidence, lower, upper] = [preference.confidence, preference.lower, preference.upper].map((share) =>
    formatValue(share, "share"),
  );
  return [
    `${confidence} confident that people would choose the candidate’s answer between ${lower} and ${upper} of the time, from ${basis}. 50% would be no preference.`,
  ];
}

export function describeCertainty(record: RecordBody): string[] {
  const failed = record.checks.filter(({ status }) => status === "fail");
  if (failed.length > 0)
    return failed.map(({ title, message }) => `No estimate can be trusted, because “${title}” failed. ${message}`);
  return record.kind === "ab" ? [...abCertainty(record), ...record.notes] : shadowCertainty(record);
}

export function describeCaveats({ checks, retrospective, solo, killed, earlierVersions }: RecordBody): string[] {
  const warnings = checks.filter(({ status }) => status === "warn").map(({ title }) => `“${title}”`);
  const earlier = earlierVersions.map(
    ({ version, recommendation }) =>
      `version ${version} (${recommendation ? ACTION_NAMES[recommendation].toLowerCase() : "no record"})`,
  );
  return [
    warnings.length > 0 &&
      `${plural(warnings.length, "quality check warns", "quality checks warn")}: ${formatList(warnings)}.`,
    retrospective && "Retrospective: the data was imported, so Docket cannot show that the plan came before it.",
    solo && "The second-person rules were lifted for this version.",
    killed && "Collection was ended with the kill switch.",
    earlier.length > 0 && `Tried before as ${formatList(earlier)}.`,
  ].filter((caveat) => caveat !== false);
}
