// The top of a result page, in plain words. Every figure in them is read from the record.
import type { AbAnalysis, Finding } from "./ab-record";
import type { Metric } from "./metric";
import type { RecordBody } from "./record";
import type { Action } from "./record-parts";
import type { ShadowAnalysis } from "./shadow-record";
import { ACTION_NAMES, formatCount, formatList, formatValue, nameOf, NO_ESTIMATE, plural, scalesOf } from "./wording";

const READINGS = {
  better: "All of that range is an improvement.",
  worse: "All of that range is worse than today.",
  unclear: "That range includes no change at all.",
  pass: "That is clearly within the approved margin.",
  fail: "That is clearly beyond the approved margin.",
  inconclusive: "That may be within the approved margin, or beyond it.",
};

const PREFERENCES = ["preference", "human_only"];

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

function describeFinding(finding: Finding, metric: Metric, unit: string): string {
  const subject = `${finding.variant} changes ${nameOf(metric)}`;
  if (finding.status !== "estimated") return `Nothing can be said of how ${subject}. ${NO_ESTIMATE[finding.status]}.`;
  const { confidence, effect, direction, margin, sums } = finding;
  const [lower, upper] = [effect.lower, effect.upper].map((limit) => formatValue(limit, scalesOf(metric).effect));
  const units = (sums.control.units ?? 0) + (sums.variant.units ?? 0);
  return `${formatValue(confidence, "share")} confident that ${subject} by between ${lower} and ${upper}, from ${formatCount(units)} ${unit} units. ${READINGS[margin?.outcome ?? direction]}`;
}

/** Whatever ruled a treatment out comes before the primary metric. */
function abCertainty({ definition, findings, recommendation, aborts, notes }: AbAnalysis): string[] {
  if (aborts.length > 0 && recommendation.action === "reject")
    return ["An abort rule fires on a harmless change in at most 1 test of 20."];
  const overall = findings.filter(
    ({ segment, variant }) => !segment && variant === (recommendation.variant ?? variant),
  );
  const describe = (role: Metric["role"], among: Finding[]): string[] =>
    among.flatMap((finding) => {
      const metric = definition.metrics.find(({ key }) => key === finding.metric);
      return metric?.role === role ? describeFinding(finding, metric, definition.unit) : [];
    });
  const failing = overall.filter((finding) => finding.status === "estimated" && finding.margin?.outcome === "fail");
  return [...describe("guardrail", failing), ...describe("primary", overall), ...notes];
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
  if (record.kind === "ab") return abCertainty(record);

  const vetoes = record.recommendation.criteria
    .filter(({ key, status }) => status === "fail" && !PREFERENCES.includes(key))
    .map(({ title }) => `“${title}” clearly fails, and no preference makes up for that.`);
  return [...vetoes, ...shadowCertainty(record)];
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
