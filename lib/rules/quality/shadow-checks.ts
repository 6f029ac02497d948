import type { ShadowDefinition } from "@/lib/contracts/shadow-definition";
import type { Check } from "@/lib/contracts/record-parts";
import type { JudgeReport, ShadowAnalysis } from "@/lib/contracts/shadow-record";
import { formatCount, formatValue, plural } from "@/lib/contracts/wording";
import { TOLERATED_SHARE } from "./tallies";

const LEAST_CONSISTENCY = 0.7;
const LEAST_ALPHA = 0.667;
const MOST_ABSTENTIONS = 0.1;
const LEAST_REPEATS = 10;
const LEAST_DAYS = 7;
const LEAST_HOURS = 8;

export type ShadowCounts = {
  pairs: number;
  unknown: number;
  corrupted: number;
  abstentions: number;
  labels: number;
  skipped: number;
  plannedLabels: number;
  earlyLook: number | null;
  masked: number;
};

function labelsCheck(
  { review }: ShadowDefinition,
  { labels, skipped, plannedLabels, earlyLook, masked }: ShadowCounts,
): Check[] {
  const progress = `${formatCount(labels)} of ${plural(plannedLabels, "pair")}`;
  const isComplete = labels === plannedLabels;
  if (review.source === "imported") {
    return [
      {
        key: "labels",
        title: "Labels",
        status: isComplete ? "pass" : "fail",
        message: `Imported labels must cover every reviewable pair, and cover ${progress}.`,
      },
      {
        key: "blinding",
        title: "Blinding",
        status: "warn",
        message: "The labels were imported, so Docket has not verified that they were given blind.",
      },
    ];
  }
  const cause = earlyLook
    ? `at look ${earlyLook} of ${review.looks}, which was clear enough. A result that stops early is probably overstated`
    : "early";
  const early = labels + skipped < plannedLabels ? ` The review closed ${cause}.` : "";
  const onlySkipped =
    skipped > 0 ? ` ${plural(skipped, "pair was", "pairs were")} skipped or left open, which widens the interval.` : "";
  return [
    {
      key: "labels",
      title: "Labels",
      status: isComplete ? "pass" : "warn",
      message: `${progress} in the planned sample have a label.${early}${onlySkipped}`,
    },
    {
      key: "blinding",
      title: "Blinding",
      status: "pass",
      message: `Reviewers saw the sides in random order. Names were masked in ${plural(masked, "pair")}.`,
    },
  ];
}

export function checkShadowData(definition: ShadowDefinition, counts: ShadowCounts): Check[] {
  const missingRuns: Check = {
    key: "missing_runs",
    title: "Missing runs",
    status: counts.unknown > 0 ? "warn" : "pass",
    message:
      counts.unknown > 0
        ? `A run never reported in ${formatCount(counts.unknown)} of ${plural(counts.pairs, "pair")}. Each is a loss in the lower limit and a win in the upper.`
        : "Both runs of every pair reported.",
  };
  const checks = [...labelsCheck(definition, counts), missingRuns];
  const { traffic, plan } = definition;
  if (traffic !== "imported" && counts.pairs < (plan.pairs ?? 0)) {
    const message = `Collection ended with ${formatCount(counts.pairs)} of ${plural(plan.pairs ?? 0, "planned pair")}.`;
    checks.push({ key: "sample_size", title: "Sample size", status: "warn", message });
  }
  if (hasTooManyAbstentions(counts)) {
    const message = `Reviewers abstained on ${formatCount(counts.abstentions)} of ${plural(counts.labels, "labelled pair")}. So many are taken as unknown, not as ties.`;
    checks.push({ key: "abstentions", title: "Abstentions", status: "warn", message });
  }
  if (counts.corrupted > 0) {
    const message = `${formatCount(counts.corrupted)} of ${plural(counts.pairs, "pair")} arrived in conflicting forms. An evaluation id may be used for several requests, or a job run twice.`;
    checks.push({
      key: "corrupted",
      title: "Corrupted pairs",
      status: counts.corrupted > TOLERATED_SHARE * counts.pairs ? "fail" : "warn",
      message,
    });
  }
  return checks;
}

/** A few abstentions count as ties. Many would pull any result to ½, and narrow its interval as they did so. */
export function hasTooManyAbstentions({ abstentions, labels }: Pick<ShadowCounts, "abstentions" | "labels">): boolean {
  return abstentions > MOST_ABSTENTIONS * labels;
}

export function checkRejections(fork: ShadowAnalysis["fork"]): Check[] {
  if (!fork?.rejected) return [];
  const message = `${plural(fork.rejected, "pair or half was", "pairs or halves were")} rejected on arrival, as malformed, outside the safety contract or over its quota.`;
  return [{ key: "rejected", title: "Rejected pairs", status: "warn", message }];
}

export function checkCoverage(coverage: ShadowAnalysis["coverage"]): Check {
  const check = { key: "coverage", title: "Days and hours covered" };
  if (!coverage)
    return {
      ...check,
      status: "warn",
      message: "The pairs have no times, so nothing shows which traffic they stand for.",
    };
  const isNarrow = coverage.days < LEAST_DAYS || coverage.hours < LEAST_HOURS;
  const covered = `The pairs fall on ${plural(coverage.days, "day")}, and in ${coverage.hours} of the 24 hours (UTC).`;
  return {
    ...check,
    status: isNarrow ? "warn" : "pass",
    message: covered + (isNarrow ? " Traffic at other times may differ." : ""),
  };
}

function checkJudge({ key, current, message, positionConsistency, missing }: JudgeReport): Check {
  const isFickle = positionConsistency !== null && positionConsistency < LEAST_CONSISTENCY;
  const order = isFickle
    ? ` It gives the same verdict in both orders for only ${formatValue(positionConsistency, "share")} of pairs.`
    : "";
  const unjudged = missing > 0 ? ` It did not judge ${plural(missing, "pair")}.` : "";
  return {
    key: `calibration:${key}`,
    title: `Calibration of ${key}`,
    status: current && !isFickle ? "pass" : "warn",
    message: message + order + unjudged,
  };
}

export function checkRaters(
  judges: JudgeReport[],
  { reviewerAlpha, reviewerPosition }: Pick<ShadowAnalysis, "reviewerAlpha" | "reviewerPosition">,
): Check[] {
  const checks = judges.map(checkJudge);
  if (reviewerAlpha !== null) {
    const isLow = reviewerAlpha < LEAST_ALPHA;
    const advice = isLow ? ` That is under ${LEAST_ALPHA}: the rubric may be unclear, or the answers close.` : "";
    const message = `Krippendorff's alpha is ${reviewerAlpha.toFixed(2)} on pairs with several reviews.${advice}`;
    checks.push({
      key: "reviewer_agreement",
      title: "Agreement between reviewers",
      status: isLow ? "warn" : "pass",
      message,
    });
  }
  if (reviewerPosition) {
    const { repeats, consistency, leftAdvantage } = reviewerPosition;
    const lean = leftAdvantage === 0 ? "" : ` Being on the left was worth ${formatValue(leftAdvantage, "points")}.`;
    checks.push({
      key: "reviewer_position",
      title: "Reviewers' position bias",
      status: repeats >= LEAST_REPEATS && consistency < LEAST_CONSISTENCY ? "warn" : "pass",
      message: `Of ${plural(repeats, "pair")} shown again with the sides swapped, ${formatValue(consistency, "share")} got the same verdict.${lean}`,
    });
  }
  return checks;
}
