import type { AbDefinition } from "@/lib/contracts/ab-definition";
import type { Metric } from "@/lib/contracts/metric";
import { durationMs } from "@/lib/contracts/primitives";
import type { Finding } from "@/lib/contracts/ab-record";
import type { Action, Check, Criterion, Outcome, Recommendation } from "@/lib/contracts/record-parts";
import {
  formatDuration,
  formatInterval,
  formatList,
  formatValue,
  nameOf,
  NO_ESTIMATE,
  scalesOf,
} from "@/lib/contracts/wording";
import { hasMargin, primaryOf } from "./planning";
import { investigation } from "./recommend";

/** `reason` completes a sentence such as "Reject v2: …". `gain` is the primary's estimate, signed so that more is better. */
type Assessment = { variant: string; action: Action; reason: string; gain: number; criteria: Criterion[] };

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

function runtimeCriteria({ plan }: AbDefinition, variant: string, exposureDays: number | null): Criterion[] {
  if (!plan.minimumRuntime) return [];
  const span =
    exposureDays === null ? "the exposures carry no times" : `the exposures span ${exposureDays.toFixed(1)} days`;
  const isOver = (exposureDays ?? 0) * durationMs("1d") >= durationMs(plan.minimumRuntime);
  const message = `${span}, and the plan needs ${formatDuration(plan.minimumRuntime)}`;
  return [
    { key: "runtime", variant, title: "The test ran long enough", status: isOver ? "pass" : "inconclusive", message },
  ];
}

function assess(
  definition: AbDefinition,
  variant: string,
  allFindings: Finding[],
  exposureDays: number | null,
): Assessment {
  const primary = primaryOf(definition)!;
  const findings = allFindings.filter((finding) => finding.variant === variant);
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
  const harmed = registered.filter((finding) => outcomeOf(finding) === "fail");
  const segments: Criterion = {
    key: "segments",
    variant,
    title: "No registered segment is harmed",
    status:
      harmed.length > 0 ? "fail" : registered.some(({ status }) => status === "estimated") ? "pass" : "not_checked",
    message:
      harmed.length > 0
        ? formatList(
            harmed.map((each) => `for ${each.segment?.attribute} = ${each.segment?.value}, ${describe(primary, each)}`),
          )
        : `${registered.filter(({ status }) => status === "estimated").length} of ${registered.length} segments have an estimate, and none shows clear harm`,
  };
  const runtime = runtimeCriteria(definition, variant, exposureDays);
  const criteria = [main, ...guardrails, ...runtime, ...(registered.length > 0 ? [segments] : [])];

  const finding = overall(primary);
  const sign = primary.better === "higher" ? 1 : -1;
  const effect = finding.status === "estimated" ? finding.effect : null;
  const bestCase = effect ? Math.max(sign * effect.lower, sign * effect.upper) : Infinity;
  const minimum = hasMargin(primary) ? -Infinity : (definition.plan.minimumEffect ?? -Infinity);
  const worthwhile = `the ${formatValue(sign * minimum, scalesOf(primary).effect)} worth shipping`;
  const gain = sign * (effect?.estimate ?? 0);
  const verdict = (action: Action, reason: string): Assessment => ({ variant, action, reason, gain, criteria });

  const failed = criteria.find(({ status }) => status === "fail");
  const open = [...guardrails, ...runtime].find(({ status }) => status !== "pass");
  if (failed)
    return verdict(
      "reject",
      `${failed.message}, which is ${guardrails.includes(failed) ? "beyond that guardrail" : "clearly worse"}`,
    );
  if (main.status === "pass" && !open) {
    const size = gain < minimum ? `, which is real but less than ${worthwhile}` : "";
    return verdict("ship", `${main.message}${size}${guardrails.length > 0 ? ", and every guardrail passes" : ""}`);
  }
  if (bestCase < minimum) return verdict("reject", `${main.message}, which even at best is less than ${worthwhile}`);
  if (open && main.status === "pass")
    return verdict("gather_more", `${main.message}, but one criterion is unsettled: ${open.message}`);
  return verdict("gather_more", `${main.message}, which settles nothing yet`);
}

/** `actions` holds each treatment's own recommendation. */
export function recommendAb(
  definition: AbDefinition,
  checks: Check[],
  findings: Finding[],
  exposureDays: number | null,
): { recommendation: Recommendation; actions: Map<string, Action> } {
  const treatments = definition.variants.slice(1).map(({ key }) => key);
  const untrusted = investigation(checks);
  if (untrusted) return { recommendation: untrusted, actions: new Map(treatments.map((key) => [key, "investigate"])) };

  const assessments = treatments.map((variant) => assess(definition, variant, findings, exposureDays));
  const preference: Action[] = ["ship", "gather_more", "reject"];
  const { action, variant, reason } = assessments.toSorted(
    (first, second) => preference.indexOf(first.action) - preference.indexOf(second.action) || second.gain - first.gain,
  )[0]!;

  let opening = action === "ship" ? `Ship ${variant}:` : action === "reject" ? `Reject ${variant}:` : "Gather more:";
  if (treatments.length > 1 && action !== "ship") {
    opening = `${action === "reject" ? "Reject every treatment" : "Gather more"}: for the most promising one, ${variant},`;
  }
  return {
    recommendation: {
      action,
      variant: action === "ship" ? variant : null,
      summary: `${opening} ${reason}.`,
      criteria: assessments.flatMap(({ criteria }) => criteria),
    },
    actions: new Map(assessments.map((each) => [each.variant, each.action])),
  };
}
