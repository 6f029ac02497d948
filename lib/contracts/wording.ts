import type { Metric } from "./metric";
import type { ImportResult } from "./imports";
import type { Interval } from "./primitives";
import type { Action, NoEstimate } from "./record-parts";

// One locale and one zone, so that a record reads the same wherever and whenever it is opened.
const LOCALE = "en-US";

export type Scale = "share" | "points" | "change" | "number" | "difference";

export function formatCount(count: number): string {
  return count.toLocaleString(LOCALE);
}

export function plural(count: number, noun: string, nouns = `${noun}s`): string {
  return `${formatCount(count)} ${count === 1 ? noun : nouns}`;
}

export function formatValue(value: number, scale: Scale): string {
  const signed = scale !== "share" && scale !== "number";
  const scaled = scale === "number" || scale === "difference" ? value : value * 100;
  // 99.95% must not read as 100%.
  const digits = scale === "number" ? 4 : scale === "share" && value > 0.99 ? 6 : 3;
  const figure = scaled.toLocaleString(LOCALE, {
    ...(Math.abs(scaled) >= 10 ** digits ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: digits }),
    signDisplay: signed ? "exceptZero" : "negative",
  });
  const suffix = { share: "%", change: "%", points: " pts", number: "", difference: "" }[scale];
  return figure.replace("-", "−") + suffix;
}

export function formatUsd(usd: number): string {
  const precision = usd > 0 && usd < 1 ? { maximumSignificantDigits: 2 } : {};
  return usd.toLocaleString(LOCALE, { style: "currency", currency: "USD", ...precision });
}

export function formatRange({ lower, upper }: Interval, scale: Scale): string {
  return `${formatValue(lower, scale).replace(" pts", "")} to ${formatValue(upper, scale)}`;
}

export function formatInterval(interval: Interval, scale: Scale): string {
  return `${formatValue(interval.estimate, scale)} (${formatRange(interval, scale)})`;
}

export function scalesOf(metric: { type: Metric["type"]; above?: number }): { value: Scale; effect: Scale } {
  const isShare = metric.type === "proportion" || (metric.type === "average" && metric.above !== undefined);
  return isShare ? { value: "share", effect: "points" } : { value: "number", effect: "difference" };
}

export function formatTime(time: Date | string): string {
  const options = { dateStyle: "medium", timeStyle: "short", hourCycle: "h23", timeZone: "UTC" } as const;
  return `${new Date(time).toLocaleString(LOCALE, options)} UTC`;
}

export function formatList(items: string[], type: "conjunction" | "disjunction" = "conjunction"): string {
  return new Intl.ListFormat(LOCALE, { type }).format(items);
}

export function shortDigest(digest: string): string {
  return digest.replace("sha256:", "").slice(0, 12);
}

export const ACTION_NAMES: Record<Action, string> = {
  ship: "Ship",
  reject: "Reject",
  gather_more: "Gather more",
  investigate: "Investigate",
};

export const NO_ESTIMATE: Record<NoEstimate["status"], string> = {
  insufficient_data: "Too little data for an interval",
  no_variation: "Every value is the same",
  too_skewed: "A few extreme values dominate",
  invalid_data: "The values do not suit this metric",
  withheld: "Withheld, because a quality check failed",
};

/** The operational boundaries that a shadow's policy may set. */
export const OPERATIONS = [
  {
    key: "errorRate",
    policy: "maxErrorRate",
    title: "The candidate rarely fails",
    subject: "the candidate's error rate",
    scale: "share",
  },
  {
    key: "p95LatencyIncrease",
    policy: "maxP95LatencyIncrease",
    title: "The candidate is fast enough",
    subject: "the change in p95 latency",
    scale: "change",
  },
  {
    key: "costRatio",
    policy: "maxCostRatio",
    title: "The candidate is cheap enough",
    subject: "its cost as a multiple of production's",
    scale: "number",
  },
] as const;

export function describeImport({ id, status, kind, rows, duplicates }: ImportResult): string {
  const what = `${plural(rows, "row")} of ${kind}${duplicates > 0 ? `, of which ${formatCount(duplicates)} repeat a known id and count once` : ""}`;
  if (status === "unchanged") return "These rows have been imported already. Nothing changed.";
  return status === "dry_run" ? `The file is sound: ${what}. Nothing was stored.` : `Import ${id} holds ${what}.`;
}

export function formatDuration(duration: string): string {
  const nouns: Record<string, string> = { m: "minute", h: "hour", d: "day", w: "week" };
  return plural(parseInt(duration), nouns[duration.slice(-1)] ?? "");
}

export function asSentence(clause: string): string {
  return `${clause.charAt(0).toUpperCase()}${clause.slice(1)}.`;
}

export function nameOf({ title, key }: Pick<Metric, "title" | "key">): string {
  return title ?? key;
}
