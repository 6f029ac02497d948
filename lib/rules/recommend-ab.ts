import type { AbDefinition } from "@/lib/contracts/ab-definition";
import { isRoutable } from "@/lib/contracts/definition";
import type { Metric } from "@/lib/contracts/metric";
import { durationMs } from "@/lib/contracts/primitives";
import type { AbortReading, Finding } from "@/lib/contracts/ab-record";
import type { Action, Check, Criterion, Outcome, Recommendation } from "@/lib/contracts/record-parts";
import {
  ACTION_NAMES,
  formatDuration,
  formatInterval,
  formatList,
  formatValue,
  nameOf,
  NO_ESTIMATE,
  plural,
  scalesOf,
} from "@/lib/contracts/wording";
import type { Look } from "./looks";
import { hasMargin, primaryOf } from "./planning";
import { investigation } from "./recommend";

/** `reason` completes a sentence such as "Reject v2: …". `gain` is the primary's estimate, signed so that more is better. */
type Assessment = { variant: string; action: Action; reason: string; gain: number } & Required<
  Pick<Recommendation, "criteria" | "excluded">
>;

export type Evidence = {
  checks: Check[];
  findings: Finding[];
  aborts: AbortReading[];
  occasion: Look["occasion"];
  /** Null when the exposures carry no times. */
  runtimeMs: number | null;
};

const OUTCOME_OF_DIRECTION = { better: "pass", worse: "fail", unclear: "inconclusive" } as const;

/** With a margin, the question is "not much worse?". Without one it is "better?". */
function outcomeOf(finding: Finding): Outcome {
  if (finding.status !== "estimated") return "inconclusive";
  return finding.margin?.outcome ?? OUTCOME_OF_DIRECTION[finding.direction];
}

function describe(metric: Metric, finding: Finding): string {
  if (finding.status !== "estimated")
    return `${nameOf(metric)} has no estimate (${NO_ESTIMATE[finding.status].toLowerCase()})`;
  const { effect, lift, margin } = finding;
  const scale = margin?.scale === "lift" ? "change" : scalesOf(metric).effect;
  const interval = margin?.scale === "lift" ? lift : effect;
  if (!interval) return `${nameOf(metric)} has no interval for its relative change`;
  return `${nameOf(metric)} changed by ${formatInterval(interval, scale)}${margin ? ` against a margin of ${formatValue(margin.boundary, scale)}` : ""}`;
}

function runtimeCriteria({ plan, traffic }: AbDefinition, variant: string, runtimeMs: number | null): Criterion[] {
  if (!plan.minimumRuntime) return [];
  // Rounded down, so that a test just short of a week never reads as seven days.
  const days = `${(Math.floor((10 * (runtimeMs ?? 0)) / durationMs("1d")) / 10).toFixed(1)} days`;
  const subject = traffic === "imported" ? "the exposures span" : "the data covers";
  const span = runtimeMs === null ? "the exposures carry no times" : `${subject} ${days}`;
  const isOver = (runtimeMs ?? 0) >= durationMs(plan.minimumRuntime);
  const message = `${span}, and the plan needs ${formatDuration(plan.minimumRuntime)}`;
  return [
    { key: "runtime", variant, title: "The test ran long enough", status: isOver ? "pass" : "inconclusive", message },
  ];
}

function abortCriterion({ metrics }: AbDefinition, { metric, variant, incidents }: AbortReading): Criterion {
  const name = nameOf(metrics.find(({ key }) => key === metric)!);
  const message = `the abort rule on ${name} fired, at ${plural(incidents.variant, "unit")} with an incident in ${variant} against ${incidents.control} in the control`;
  return { key: `abort:${metric}`, variant, title: `The abort rule on ${name} stays quiet`, status: "fail", message };
}

function nameSegment({ attribute, value }: { attribute: string; value: string }): string {
  return `${attribute} = ${value}`;
}

/** `registered` holds the primary's findings in the registered segments. */
function weighSegments(
  definition: AbDefinition,
  variant: string,
  registered: Finding[],
): Pick<Assessment, "criteria" | "excluded"> {
  if (registered.length === 0) return { criteria: [], excluded: [] };
  const harmed = registered
    .filter((finding) => outcomeOf(finding) === "fail")
    .map((finding) => ({
      attribute: finding.segment!.attribute,
      value: finding.segment!.value,
      why: describe(primaryOf(definition)!, finding),
    }));
  const blocking = harmed.filter((slice) => !isRoutable(definition, slice));
  const excluded = harmed.filter((slice) => isRoutable(definition, slice));
  const estimated = registered.filter(({ status }) => status === "estimated").length;
  const except = excluded.length > 0 ? ` but ${formatList(excluded.map(nameSegment))}, which a rollout leaves out` : "";
  const criterion: Criterion = {
    key: "segments",
    variant,
    title: "No registered segment is harmed",
    status: blocking.length > 0 ? "fail" : estimated > 0 ? "pass" : "not_checked",
    message:
      blocking.length > 0
        ? formatList(blocking.map((slice) => `for ${nameSegment(slice)}, ${slice.why}`))
        : `${estimated} of ${registered.length} segments have an estimate, and none shows clear harm${except}`,
  };
  return { criteria: [criterion], excluded };
}

function assess(definition: AbDefinition, variant: string, evidence: Evidence): Assessment {
  const primary = primaryOf(definition)!;
  const findings = evidence.findings.filter((finding) => finding.variant === variant);
  const overall = ({ key }: Metric): Finding => findings.find(({ metric, segment }) => metric === key && !segment)!;
  const criterion = (metric: Metric, title: string): Criterion => ({
    key: `${metric.role}:${metric.key}`,
    variant,
    title,
    status: outcomeOf(overall(metric)),
    message: describe(metric, overall(metric)),
  });

  const main = criterion(
    primary,
    hasMargin(primary) ? `${nameOf(primary)} is not worse` : `${nameOf(primary)} improves`,
  );
  const guardrails = definition.metrics
    .filter(({ role }) => role === "guardrail")
    .map((metric) => criterion(metric, `${nameOf(metric)} stays within its margin`));
  const registered = findings.filter(
    ({ metric, segment }) => metric === primary.key && segment && !segment.exploratory,
  );
  const { criteria: segments, excluded } = weighSegments(definition, variant, registered);
  const runtime = runtimeCriteria(definition, variant, evidence.runtimeMs);
  const aborts = evidence.aborts
    .filter((abort) => abort.variant === variant)
    .map((abort) => abortCriterion(definition, abort));
  const criteria = [...aborts, main, ...guardrails, ...runtime, ...segments];

  const finding = overall(primary);
  const sign = primary.better === "higher" ? 1 : -1;
  const effect = finding.status === "estimated" ? finding.effect : null;
  const bestCase = effect ? Math.max(sign * effect.lower, sign * effect.upper) : Infinity;
  const minimum = hasMargin(primary) ? -Infinity : (definition.plan.minimumEffect ?? -Infinity);
  const worthwhile = `the ${formatValue(sign * minimum, scalesOf(primary).effect)} worth shipping`;
  const gain = sign * (effect?.estimate ?? 0);
  const verdict = (action: Action, reason: string): Assessment => ({
    variant,
    action,
    reason,
    gain,
    criteria,
    excluded,
  });

  const failed = criteria.find(({ status }) => status === "fail");
  const open = [...guardrails, ...runtime].find(({ status }) => status !== "pass");
  if (aborts[0]) return verdict("reject", aborts[0].message);
  if (failed)
    return verdict(
      "reject",
      `${failed.message}, which is ${guardrails.includes(failed) ? "beyond that guardrail" : "clearly worse"}`,
    );
  if (evidence.occasion === "stopped" || evidence.occasion === "aborted") {
    const cause = evidence.occasion === "stopped" ? "it was stopped by hand" : "another treatment was aborted";
    return verdict("gather_more", `the test ended short of its plan, because ${cause}. Until then, ${main.message}`);
  }
  if (main.status === "pass" && !open) {
    const size = gain < minimum ? `, which is real but less than ${worthwhile}` : "";
    const safe = guardrails.length > 0 ? ", and every guardrail passes" : "";
    const except = excluded.length > 0 ? `. Leave out ${formatList(excluded.map(nameSegment))}, where it is worse` : "";
    return verdict("ship", main.message + size + safe + except);
  }
  if (evidence.occasion === "last" && bestCase < minimum)
    return verdict("reject", `${main.message}, which even at best is less than ${worthwhile}`);
  if (open && main.status === "pass")
    return verdict("gather_more", `${main.message}, but one criterion is unsettled: ${open.message}`);
  return verdict("gather_more", `${main.message}, which settles nothing yet`);
}

function openingOf({ action, variant }: Assessment, isAlone: boolean, occasion: Look["occasion"]): string {
  if (action === "ship" || (action === "reject" && isAlone)) return `${ACTION_NAMES[action]} ${variant}:`;
  const gather = occasion === "interim" ? "Keep running" : "Gather more";
  return isAlone
    ? `${gather}:`
    : `${action === "reject" ? "Reject every treatment" : gather}: for the most promising one, ${variant},`;
}

/** `actions` holds each treatment's own recommendation. */
export function recommendAb(
  definition: AbDefinition,
  evidence: Evidence,
): { recommendation: Recommendation; actions: Map<string, Action> } {
  const treatments = definition.variants.slice(1).map(({ key }) => key);
  const assessments = treatments.map((variant) => assess(definition, variant, evidence));

  // An abort stands even where the data cannot be trusted.
  const untrusted = investigation(evidence.checks);
  const isAborted = (variant: string): boolean => evidence.aborts.some((abort) => abort.variant === variant);
  const actions = new Map<string, Action>(
    assessments.map(({ variant, action }) => [variant, untrusted && !isAborted(variant) ? "investigate" : action]),
  );
  if (untrusted && !treatments.every(isAborted)) return { recommendation: untrusted, actions };

  const preference: Action[] = ["ship", "gather_more", "reject"];
  const best = assessments.toSorted(
    (first, second) => preference.indexOf(first.action) - preference.indexOf(second.action) || second.gain - first.gain,
  )[0]!;
  const ships = best.action === "ship";
  return {
    recommendation: {
      action: best.action,
      variant: ships ? best.variant : null,
      summary: `${openingOf(best, treatments.length === 1, evidence.occasion)} ${best.reason}.`,
      criteria: assessments.flatMap(({ criteria }) => criteria),
      ...(ships && best.excluded.length > 0 && { excluded: best.excluded }),
    },
    actions,
  };
}
