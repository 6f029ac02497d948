import { isRoutable } from "@/lib/contracts/definition";
import type { Criterion, Estimate, Recommendation } from "@/lib/contracts/record-parts";
import type { Preference, ShadowAnalysis } from "@/lib/contracts/shadow-record";
import {
  formatCount,
  formatInterval,
  formatList,
  formatValue,
  NO_ESTIMATE,
  OPERATIONS,
  plural,
  type Scale,
} from "@/lib/contracts/wording";
import { against } from "./boundaries";
import { investigation } from "./recommend";
import { describeStop } from "@/lib/contracts/safety";

type Evidence = Omit<ShadowAnalysis, "recommendation">;
type Boundary = {
  key: string;
  title: string;
  subject: string;
  limit: number;
  better: "higher" | "lower";
  scale: Scale;
};

function measure({ key, title, subject, limit, better, scale }: Boundary, estimate: Estimate | Preference): Criterion {
  const needs = `${better === "higher" ? "floor" : "ceiling"} of ${formatValue(limit, scale)}`;
  const isEstimated = estimate.status === "estimated";
  return {
    key,
    variant: null,
    title,
    status: against(isEstimated ? estimate : null, limit, better),
    message: isEstimated
      ? `${subject} is ${formatInterval(estimate, scale)} against a ${needs}`
      : `${subject} has no estimate (${NO_ESTIMATE[estimate.status].toLowerCase()})`,
  };
}

function preferenceCriteria({ definition, preference, humanOnlyPreference, judges }: Evidence): Criterion[] {
  const { preferenceLowerBound: limit, requireCurrentJudge } = definition.policy;
  const boundary = { key: "preference", limit, better: "higher", scale: "share" } as const;
  const criteria = [
    measure(
      { ...boundary, title: "People prefer the candidate enough", subject: "preference for the candidate" },
      preference,
    ),
  ];

  const stale = formatList(judges.filter(({ current }) => !current).map(({ key }) => key));
  if (stale) {
    const title = `The labels pass without ${stale}, whose calibration is not current`;
    criteria.push(
      measure(
        { ...boundary, key: "human_only", title, subject: "preference from the labels alone" },
        humanOnlyPreference,
      ),
    );
  }
  if (requireCurrentJudge) {
    const [status, message] = stale
      ? (["inconclusive", `the calibration of ${stale} is not current`] as const)
      : (["pass", "every judge is calibrated"] as const);
    criteria.push({ key: "calibration", variant: null, title: "The judge's calibration is current", status, message });
  }

  return criteria;
}

type Exclusion = NonNullable<Recommendation["excluded"]>[number];

/** A slice that the evidence does not support is left out of the rollout, and so is a losing one that can be routed. */
function weighSegments({ definition, segments }: Evidence): { criteria: Criterion[]; excluded: Exclusion[] } {
  const boundary = {
    key: "segments",
    title: "",
    limit: definition.policy.preferenceLowerBound,
    better: "higher",
    scale: "share",
  } as const;
  const registered = segments
    .filter(({ exploratory }) => !exploratory)
    .map(({ attribute, value, preference }) => ({
      attribute,
      value,
      isMeasured: preference.status === "estimated",
      ...measure({ ...boundary, subject: `preference for ${attribute} = ${value}` }, preference),
    }));
  if (registered.length === 0) return { criteria: [], excluded: [] };

  const measured = registered.filter(({ isMeasured }) => isMeasured);
  const losing = registered.filter(({ status }) => status === "fail");
  const left = registered.filter(
    (slice) => !slice.isMeasured || (slice.status === "fail" && isRoutable(definition, slice)),
  );
  const blocking = losing.filter((slice) => !left.includes(slice));
  const rest = losing.length > 0 ? "those that clearly lose are routed around" : "none clearly loses";
  const criterion: Criterion = {
    key: "segments",
    variant: null,
    title: "No registered segment clearly loses",
    status: blocking.length > 0 ? "fail" : measured.length > 0 ? "pass" : "not_checked",
    message:
      formatList(blocking.map(({ message }) => message)) ||
      `${measured.length} of ${registered.length} segments have an estimate, and ${rest}`,
  };
  return {
    criteria: [criterion],
    excluded: left.map(({ attribute, value, message }) => ({ attribute, value, why: message })),
  };
}

function criticalCriterion({ critical, definition }: Evidence): Criterion {
  const criterion = { key: "critical", variant: null, title: "The candidate has no critical failure" };
  if (critical?.confirmed)
    return {
      ...criterion,
      status: "fail",
      message: `${plural(critical.confirmed, "critical failure was", "critical failures were")} confirmed`,
    };
  if (critical?.awaiting)
    return {
      ...criterion,
      status: "inconclusive",
      message: `${plural(critical.awaiting, "critical failure awaits", "critical failures await")} triage`,
    };
  if (!critical?.upperRate)
    return {
      ...criterion,
      status: "not_checked",
      message: "neither a critical check nor a reviewer could have found one",
    };
  const dismissed = critical.dismissed > 0 ? `, after ${formatCount(critical.dismissed)} dismissed in triage` : "";
  const found = `none stands in ${formatCount(critical.units)} ${definition.unit} units${dismissed}`;
  return {
    ...criterion,
    status: "pass",
    message: `${found}; up to ${formatValue(critical.upperRate, "share")} of units could still have one`,
  };
}

function operationCriteria({ definition, operations }: Evidence): Criterion[] {
  return OPERATIONS.map(({ key, policy, title, subject, scale }) => {
    const [limit, estimate] = [definition.policy[policy], operations[key]];
    if (limit !== undefined && estimate)
      return measure({ key, title, subject, scale, limit, better: "lower" }, estimate);
    return { key, variant: null, title, status: "not_checked", message: "the policy sets no boundary" };
  });
}

/** The policy is a checklist: no strength elsewhere makes up for a criterion that does not pass. */
export function recommendShadow(evidence: Evidence): Recommendation {
  const { fork } = evidence;
  if (fork?.stopCondition) {
    const message = `it was stopped for safety, on ${describeStop(fork.stopCondition)}`;
    const criterion = {
      key: "safety",
      variant: null,
      title: "No stop condition was met",
      status: "fail",
      message,
    } as const;
    return { action: "reject", variant: null, summary: `Reject the candidate: ${message}.`, criteria: [criterion] };
  }
  const critical = criticalCriterion(evidence);
  const untrusted = investigation(evidence.checks);
  if (untrusted && critical.status !== "fail") return untrusted;

  const segments = weighSegments(evidence);
  const criteria = [...preferenceCriteria(evidence), ...segments.criteria, ...operationCriteria(evidence), critical];
  // A losing segment blocks shipping, but does not condemn the candidate for everyone.
  const failed = [critical, ...criteria].find(({ key, status }) => status === "fail" && key !== "segments");
  const unmet = criteria.find(({ status }) => status === "fail" || status === "inconclusive");

  const outcome = { variant: null, criteria };
  if (critical.status === "inconclusive")
    return { ...outcome, action: "investigate", summary: `Investigate: ${critical.message}.` };
  if (failed) return { ...outcome, action: "reject", summary: `Reject the candidate: ${failed.message}.` };
  if (fork && !fork.endedAsPlanned)
    return {
      ...outcome,
      action: "gather_more",
      summary: "Gather more: collection was stopped by hand, before its planned end.",
    };
  if (unmet) return { ...outcome, action: "gather_more", summary: `Gather more: ${unmet.message}.` };

  const { excluded } = segments;
  const except =
    excluded.length > 0
      ? `, except for ${formatList(excluded.map(({ attribute, value }) => `${attribute} = ${value}`))}`
      : "";
  return {
    ...outcome,
    action: "ship",
    summary: `Ship the candidate${except}: ${criteria[0]?.message}, and the whole policy passes.`,
    excluded,
  };
}
