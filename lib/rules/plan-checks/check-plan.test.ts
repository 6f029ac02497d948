import { describe, expect, test } from "vitest";
import { STOCK_METRICS } from "@/lib/contracts/stock-metrics";
import { TEMPLATES, templateSource } from "@/lib/contracts/templates";
import { abDefinition, shadowDefinition } from "@/test/definitions";
import { readDefinition } from "../read-definition";
import { checkPlan } from "./check-plan";

function check(definition) {
  const { value, errors } = readDefinition(
    typeof definition === "string" ? definition : JSON.stringify(definition),
    STOCK_METRICS,
  );
  expect(errors).toBeUndefined();
  return checkPlan(value);
}
const codes = (definition) => Object.values(check(definition)).map((issues) => issues.map(({ code }) => code));

const primary = { use: "resolution", role: "primary" };
const pii = { use: "pii_incidents", role: "guardrail", margin: 0.05, abort: true };
const withMetrics = (...metrics) => abDefinition({ metrics });
const live = (changes) => abDefinition({ traffic: "assigned", metrics: [primary, pii], ...changes });
const tenants = (units, ...metrics) => abDefinition({ unit: "tenant", metrics, plan: { units, minimumEffect: 0.1 } });
const csat = { use: "csat", role: "primary" };
const configs = (control, treatment) =>
  abDefinition({
    variants: [
      { key: "a", config: control },
      { key: "b", config: treatment },
    ],
  });

test.each(
  Object.keys(TEMPLATES).flatMap((name) => [
    [name, "ab"],
    [name, "shadow"],
  ]),
)("the %s template for %s is sound", (name, kind) => {
  expect(codes(templateSource(TEMPLATES[name], kind, "key"))).toEqual([[], []]);
});

test.each(
  Object.entries({
    "a protected live test": live(),
    "a rate for each of eleven tenants": tenants(11, csat),
    "a model and its provider changed together": configs({ model: "a", provider: "x" }, { model: "b", provider: "y" }),
    "engagement as a secondary metric": withMetrics(primary, { use: "session_length", role: "secondary" }),
  }),
)("%s is sound", (_name, definition) => {
  expect(codes(definition)).toEqual([[], []]);
});

describe("errors", () => {
  test.each([
    ["below-assignment-unit", withMetrics({ ...primary, unit: "message" }), "Aggregate by account"],
    ["other-unit", withMetrics({ ...primary, unit: "tenant" }), "assign by tenant"],
    ["one-primary", withMetrics({ ...primary, role: "secondary" }), "has none"],
    ["one-primary", withMetrics(primary, csat), "has 2"],
    ["unprotected", live({ metrics: [primary] }), "Add a guardrail"],
    ["no-window", live({ metrics: [{ ...primary, window: null }, pii] }), "Give it a window"],
    ["ramp", live({ ramp: [{ enrol: 0.5, hold: "1d" }, { enrol: 0.2 }] }), "only grows"],
    ["abort-needs-incidents", live({ metrics: [{ ...primary, abort: true }, pii] }), "lower is better"],
    ["no-margin", withMetrics(primary, { use: "escalation", role: "guardrail" }), "Give it a margin"],
    ["margin-too-wide", withMetrics(primary, { ...pii, margin: 2 }), "0.01"],
    ["margin-too-wide", withMetrics(primary, { use: "slow_requests", role: "guardrail", margin: 2 }), "0.01"],
    ["not-a-share", abDefinition({ plan: { units: 200, minimumEffect: 3 } }), "0.6"],
    ["not-a-share", abDefinition({ plan: { units: 200, baseline: 60, minimumEffect: 0.1 } }), "0.6"],
    ["unsized", withMetrics(csat), "its sd"],
    ["cannot-pass", tenants(11, csat, pii), "Measure a rate for each tenant"],
    [
      "cannot-pass",
      tenants(11, csat, { use: "p95_latency", role: "guardrail", relativeMargin: 0.1 }),
      "slow-request share",
    ],
    ["cannot-pass", tenants(6, csat), "a finer unit"],
    ["cannot-pass", shadowDefinition({ review: { labels: 49 } }), "at least 50"],
    ["cannot-pass", shadowDefinition({ plan: { pairs: 367 }, policy: { maxErrorRate: 0.01 } }), "at least 368 pairs"],
  ])("%s (%#) says how to fix it", (code, definition, fix) => {
    expect(check(definition).errors).toEqual([
      expect.objectContaining({ code, message: expect.stringContaining(fix) }),
    ]);
  });
});

describe("warnings", () => {
  const { plan } = abDefinition();
  test.each([
    ["underpowered:resolved", abDefinition({ plan: { ...plan, units: 400 } }), "needs about 775 units"],
    [
      "underpowered:escalation",
      withMetrics(primary, { use: "escalation", role: "guardrail", margin: 0.02, baseline: 0.08 }),
      "widen its margin",
    ],
    ["underpowered:preference", shadowDefinition({ plan: { expectedPreference: 0.6 } }), "about 189 labels"],
    ["short-runtime", live({ plan: { ...plan, minimumRuntime: "3d" } }), "7d"],
    ["short-runtime", abDefinition({ plan: { ...plan, unitsPerDay: 500 } }), "7d"],
    ["unprotected", live({ metrics: [primary, { ...pii, abort: false }] }), "no abort condition"],
    ["engagement-primary", withMetrics({ use: "follow_ups", role: "primary", sd: 1 }), "task or user outcome"],
    ["underpowered:resolved", abDefinition({ plan: { units: 40, minimumEffect: 0.01 } }), "needs at least"],
    [
      "wide-margin:p95_latency",
      withMetrics(primary, { use: "p95_latency", role: "guardrail", relativeMargin: 10 }),
      "0.1",
    ],
    [
      "several-changes:b",
      configs({ llm: { prompt: "a", model: "a" } }, { llm: { prompt: "b", model: "b" } }),
      "model and prompt",
    ],
    ["message-level", abDefinition({ unit: "Messages" }), "Assign by session"],
    ["several-changes:b", configs({ prompt: "a", model: "a" }, { prompt: "b", model: "b" }), "model and prompt"],
    [
      "several-changes:candidate",
      shadowDefinition({ candidate: { config: { model: "alpha-1", prompt: "b", index: "b" } } }),
      "prompt and retrieval",
    ],
  ])("%s (%#) says how to fix it", (code, definition, fix) => {
    expect(check(definition)).toEqual({
      errors: [],
      warnings: [expect.objectContaining({ code, message: expect.stringContaining(fix) })],
    });
  });
});
