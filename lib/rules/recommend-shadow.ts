import type { Criterion, Estimate, Recommendation } from "@/lib/contracts/record-parts";
import type { Preference, ShadowAnalysis } from "@/lib/contracts/shadow-record";
import { formatInterval, formatList, formatValue, NO_ESTIMATE, OPERATIONS, type Scale } from "@/lib/contracts/wording";
import { against } from "./boundaries";
import { investigation } from "./recommend";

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

function preferenceCriteria({ definition, preference, humanOnlyPreference, judges, segments }: Evidence): Criterion[] {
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

  const registered = segments.filter(({ exploratory }) => !exploratory);
  const measured = registered.filter((slice) => slice.preference.status === "estimated");
  const losing = measured
    .map((slice) =>
      measure(
        { ...boundary, title: "", subject: `preference for ${slice.attribute} = ${slice.value}` },
        slice.preference,
      ),
    )
    .filter(({ status }) => status === "fail");
  if (registered.length > 0) {
    criteria.push({
      key: "segments",
      variant: null,
      title: "No registered segment clearly loses",
      status: losing.length > 0 ? "fail" : measured.length > 0 ? "pass" : "not_checked",
      message:
        formatList(losing.map(({ message }) => message)) ||
        `${measured.length} of ${registered.length} segments have an estimate, and none clearly loses`,
    });
  }
  return criteria;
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
  const untrusted = investigation(evidence.checks);
  if (untrusted) return untrusted;

  const criteria = [...preferenceCriteria(evidence), ...operationCriteria(evidence)];
  // A losing segment blocks shipping, but does not condemn the candidate for everyone.
  const failed = criteria.find(({ key, status }) => status === "fail" && key !== "segments");
  const unmet = criteria.find(({ status }) => status === "fail" || status === "inconclusive");

  const outcome = { variant: null, criteria };
  if (failed) return { ...outcome, action: "reject", summary: `Reject the candidate: ${failed.message}.` };
  if (unmet) return { ...outcome, action: "gather_more", summary: `Gather more: ${unmet.message}.` };
  return {
    ...outcome,
    action: "ship",
    summary: `Ship the candidate: ${criteria[0]?.message}, and the whole policy passes.`,
  };
}
