import type { MetricClass, MetricContract } from "./metric";

type Measure = { type: MetricContract["type"]; event: string; per?: string; quantile?: number; above?: number };

function stock(
  key: string,
  title: string,
  metricClass: MetricClass,
  better: "higher" | "lower",
  measure: Measure,
  window = "3d",
): MetricContract {
  return { key, title, class: metricClass, better, window, exclude: [], ...measure } as MetricContract;
}

/** What every catalogue starts with. A workspace's own metric of the same key takes its place. */
export const STOCK_METRICS: MetricContract[] = [
  stock("resolution", "Resolution", "task_outcome", "higher", { type: "proportion", event: "resolved" }),
  stock("completion", "Task completion", "task_outcome", "higher", { type: "proportion", event: "completed" }),
  stock("escalation", "Escalation", "task_outcome", "lower", { type: "proportion", event: "escalated" }),
  stock("csat", "CSAT", "user_outcome", "higher", { type: "average", event: "csat" }),
  stock("recontact", "Re-contact", "user_outcome", "lower", { type: "proportion", event: "recontacted" }, "7d"),
  stock("corrected_answers", "Corrected answers", "user_outcome", "lower", {
    type: "ratio",
    event: "corrected",
    per: "answered",
  }),
  stock("pii_incidents", "PII incidents", "safety", "lower", { type: "proportion", event: "pii_incident" }),
  stock("policy_incidents", "Policy incidents", "safety", "lower", { type: "proportion", event: "policy_incident" }),
  stock("cost_per_resolved_case", "Cost per resolved case", "efficiency", "lower", {
    type: "ratio",
    event: "cost_usd",
    per: "resolved",
  }),
  stock("p95_latency", "p95 latency", "efficiency", "lower", { type: "quantile", event: "latency_ms", quantile: 0.95 }),
  stock("slow_requests", "Slow-request share", "efficiency", "lower", {
    type: "average",
    event: "latency_ms",
    above: 5000,
  }),
  stock("follow_ups", "Follow-ups", "engagement", "lower", { type: "mean", event: "follow_up" }),
  stock("session_length", "Session length", "engagement", "higher", { type: "average", event: "session_seconds" }),
];
