import type { ShadowDefinition } from "@/lib/contracts/shadow-definition";
import type { Check } from "@/lib/contracts/record-parts";
import type { JudgeReport } from "@/lib/contracts/shadow-record";
import { formatCount, formatValue, plural } from "@/lib/contracts/wording";

const LEAST_CONSISTENCY = 0.7;
const LEAST_ALPHA = 0.667;

export type ShadowCounts = { pairs: number; unknown: number; labels: number; plannedLabels: number; masked: number };

function labelsCheck({ review }: ShadowDefinition, { labels, plannedLabels, masked }: ShadowCounts): Check[] {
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
  return [
    {
      key: "labels",
      title: "Labels",
      status: isComplete ? "pass" : "warn",
      message: `${progress} in the planned sample have a label${isComplete ? "" : ": the review closed early"}.`,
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
  return [...labelsCheck(definition, counts), missingRuns];
}

export function checkRaters(judges: JudgeReport[], reviewerAlpha: number | null): Check[] {
  const checks = judges.map(({ key, current, message, positionConsistency }): Check => {
    const isFickle = positionConsistency !== null && positionConsistency < LEAST_CONSISTENCY;
    const order = isFickle
      ? ` It gives the same verdict in both orders for only ${formatValue(positionConsistency, "share")} of pairs.`
      : "";
    return {
      key: `calibration:${key}`,
      title: `Calibration of ${key}`,
      status: current && !isFickle ? "pass" : "warn",
      message: message + order,
    };
  });
  if (reviewerAlpha === null) return checks;

  const isLow = reviewerAlpha < LEAST_ALPHA;
  const advice = isLow ? ` That is under ${LEAST_ALPHA}: the rubric may be unclear, or the answers close.` : "";
  const message = `Krippendorff's alpha is ${reviewerAlpha.toFixed(2)} on pairs with several reviews.${advice}`;
  return [
    ...checks,
    { key: "reviewer_agreement", title: "Agreement between reviewers", status: isLow ? "warn" : "pass", message },
  ];
}
