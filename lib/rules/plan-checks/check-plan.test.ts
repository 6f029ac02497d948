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
const spend = { key: "spend", role: "primary", type: "mean", event: "spend", better: "higher", sd: 1 };
const lasting = (plan) =>
  live({ metrics: [csat, { ...pii, margin: 0.9 }], plan: { duration: "2w", units: 11, minimumEffect: 0.1, ...plan } });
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
    "eleven tenants for a fortnight": lasting(),
    "a capped and adjusted mean": withMetrics({ ...spend, cap: 0.99, prePeriod: "14d" }),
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
    ["cap-needs-mean", withMetrics({ ...primary, cap: 0.99 }), "Use type mean"],
    [
      "capped-guardrail",
      withMetrics(primary, { ...spend, role: "guardrail", better: "lower", margin: 1, cap: 0.99 }),
      "runaway",
    ],
    ["not-adjustable", withMetrics({ ...primary, prePeriod: "7d" }), "Use type mean"],
    ["covariate-is-outcome", withMetrics({ ...spend, covariate: "spend" }), "biases"],
    ["no-pre-period", live({ metrics: [{ ...spend, window: "1d", covariate: "past" }, pii] }), "how far back"],
    ["duration-looks", lasting({ looks: 4 }), "one look"],
    ["runtime-beyond-duration", lasting({ minimumRuntime: "3w" }), "nothing could ship"],
    ["many-looks", live({ plan: { ...abDefinition().plan, looks: 20 } }), "confidence_sequence"],
    ["observed-ramp", live({ traffic: "observed", ramp: [{ enrol: 0.5 }] }), "could not run the ramp"],
    ["unassigned-layer", abDefinition({ layer: { key: "prompts", from: 0, to: 0.5 } }), "traffic: assigned"],
    ["empty-layer", live({ layer: { key: "prompts", from: 0.5, to: 0.5 } }), "holds no unit"],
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

test("a covariate shrinks the planned size, and a confidence sequence enlarges it", () => {
  const unitsOf = (metric, plan) =>
    readDefinition(JSON.stringify(abDefinition({ metrics: [metric], plan: { minimumEffect: 0.1, ...plan } })), []).value
      .plan.units;
  expect(unitsOf({ ...spend, prePeriod: "7d", correlation: 0.6 }) / unitsOf(spend)).toBeCloseTo(0.64, 3);
  // ((3.0352 + 0.8416) / (1.96 + 0.8416))²
  expect(unitsOf(spend, { stopping: "confidence_sequence" }) / unitsOf(spend)).toBeCloseTo(1.915, 2);
});
