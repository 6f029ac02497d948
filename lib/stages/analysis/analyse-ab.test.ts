import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { compareRatios } from "@/lib/stats/ratios";
import { abDefinition, times, unitRows } from "@/test/definitions";
import { ratioSums } from "@/test/in-memory-sums";
import { casesOf, expectClose, limits, Z } from "@/test/reference-cases";
import { analyse, checkOf, countsOf } from "@/test/workspace";

const metric = (fields) => ({ key: "m", role: "primary", event: "y", better: "higher", ...fields });
const measuring = (...metrics) => abDefinition({ metrics, plan: { units: 1000, minimumEffect: 0.1 } });
const ARMS = ["control", "treatment"];

test.each(casesOf("p95"))("p95 through SQL: $name", async ({ input, expected, tolerance }) => {
  const rows = ARMS.flatMap((variant) =>
    input[variant].value.map((y, i) => ({ unit: `${variant}${input[variant].unit[i]}`, variant, y })),
  );
  const variants = ARMS.map((key) => ({ key, weight: new Set(input[key].unit).size }));
  const [finding] = (await analyse({ ...measuring(metric({ type: "quantile", quantile: 0.95 })), variants }, rows))
    .findings;

  expect(finding.status).toBe(expected.status ?? "estimated");
  if (expected.status) return;
  expect([finding.controlValue, ...limits(finding.sums.control)]).toEqual([
    expected.control.quantile,
    ...limits(expected.control),
  ]);
  expectClose(
    limits(finding.lift).map((lift) => lift + 1),
    expected.ratioInterval,
    tolerance,
  );
});

test("SQL agrees with plain arithmetic for means, averages and ratios", async () => {
  const event = fc.record({
    y: fc.option(fc.integer({ min: -20, max: 100 })),
    d: fc.option(fc.integer({ min: 0, max: 5 })),
  });
  const arm = fc.array(fc.array(event, { minLength: 1, maxLength: 4 }), { minLength: 45, maxLength: 60 });
  const definition = () =>
    measuring(
      metric({ type: "mean" }),
      metric({ key: "a", role: "secondary", type: "average" }),
      metric({ key: "r", role: "secondary", type: "ratio", per: "d" }),
    );
  const totalOf = (name) => (events) => events.reduce((total, each) => total + (each[name] ?? 0), 0);
  const denominators = [() => 1, (events) => events.filter(({ y }) => y !== null).length, totalOf("d")];

  await fc.assert(
    fc.asyncProperty(fc.record({ control: arm, treatment: arm }), async (arms) => {
      const rows = ARMS.flatMap((variant) =>
        arms[variant].flatMap((events, i) => events.map((each) => ({ unit: `${variant}${i}`, variant, ...each }))),
      );
      const { findings } = await analyse(definition(), rows);
      denominators.forEach((denominator, index) => {
        const [control, treatment] = ARMS.map((variant) =>
          ratioSums(arms[variant].map(totalOf("y")), arms[variant].map(denominator)),
        );
        expectClose(limits(findings[index].effect), limits(compareRatios(treatment, control, Z).effect), 1e-9);
      });
    }),
    { numRuns: 10 },
  );
});

test.each([
  ["constant values", 40, () => 0.1, "no_variation"],
  ["one unit an arm", 1, (i) => i, "insufficient_data"],
  ["too few units for any assignment to be surprising", 3, (i) => i, "insufficient_data"],
])("%s gives a named status and no numbers", async (_name, size, valueOf, status) => {
  const { findings } = await analyse(
    measuring(metric({ type: "mean" })),
    unitRows(size, undefined, (i) => ({ y: valueOf(i) })),
  );
  expect(findings).toEqual([{ metric: "m", variant: "treatment", segment: null, status }]);
});

describe("the recommendation", () => {
  const [resolved] = abDefinition().metrics;

  test("is reject when a guardrail fails, though the primary wins", async () => {
    const guardrail = metric({ role: "guardrail", type: "proportion", better: "lower", margin: 0.02 });
    const rows = unitRows(400, undefined, (i, variant) => ({ y: variant === "treatment" && i % 4 === 0 }));
    expect((await analyse(abDefinition({ metrics: [resolved, guardrail] }), rows)).recommendation).toMatchObject({
      action: "reject",
      criteria: [{ status: "pass" }, { status: "fail" }],
    });
  });

  test.each([
    [false, "reject"],
    [true, "ship"],
  ])("with harm in a segment whose exploratory is %s is %s", async (exploratory, action) => {
    const rows = unitRows(1000, undefined, (i, variant) =>
      i < 100 ? { tier: "free", resolved: variant === "control" } : { tier: "pro" },
    );
    const record = await analyse(
      abDefinition({ segments: [{ attribute: "tier", values: ["free", "pro"], exploratory }] }),
      rows,
    );
    expect(record.segments[0].units).toEqual({ control: 100, treatment: 100 });
    expect(record.findings[1].confidence).toBeCloseTo(exploratory ? 0.95 : 0.975, 9);
    expect(record.recommendation.action).toBe(action);
  });

  test("ships without a harmed segment that was approved as routable", async () => {
    const rows = unitRows(1000, undefined, (i, variant) =>
      i < 100 ? { tier: "free", resolved: variant === "control" } : { tier: "pro" },
    );
    const segments = [{ attribute: "tier", values: ["free", "pro"], routable: true }];
    expect((await analyse(abDefinition({ segments }), rows)).recommendation).toMatchObject({
      action: "ship",
      summary: expect.stringContaining("Leave out tier = free"),
      excluded: [{ attribute: "tier", value: "free" }],
    });
  });

  test.each([
    [0.1, []],
    [0.3, [expect.stringContaining("clearly under the minimum effect of 30 pts")]],
    [0.03, [expect.stringContaining("probably overstated")]],
  ])("of a 20-point gain against a minimum effect of %s notes %j", async (minimumEffect, notes) => {
    const record = await analyse(abDefinition({ plan: { units: 800, minimumEffect } }), unitRows(400));
    expect([record.recommendation.action, record.notes]).toEqual(["ship", notes]);
  });

  test("is reject when even the best case is under the minimum effect, and ship when only “not worse” was asked", async () => {
    const rows = unitRows(1000, { control: 0.5, treatment: 0.5 });
    expect((await analyse(abDefinition(), rows)).recommendation.action).toBe("reject");
    expect((await analyse(abDefinition({ metrics: [{ ...resolved, margin: 0.1 }] }), rows)).recommendation.action).toBe(
      "ship",
    );
  });

  test("names the best of several treatments that ship", async () => {
    const variants = ["control", "good", "best", "bad"].map((key) => ({ key }));
    const record = await analyse(
      abDefinition({ variants }),
      unitRows(400, { control: 0.5, good: 0.7, best: 0.8, bad: 0.2 }),
    );
    expect(record.arms.map(({ action }) => action)).toEqual([null, "ship", "ship", "reject"]);
    expect(record.recommendation.variant).toBe("best");
  });
});

describe("the quality checks", () => {
  const split = (counts, extra = () => ({})) =>
    counts.flatMap((count, arm) =>
      times(count, (i) => ({ unit: `${arm}-${i}`, variant: `v${arm}`, resolved: i % 2, ...extra(i, arm) })),
    );
  const planned = (weights, changes) =>
    abDefinition({ variants: weights.map((weight, arm) => ({ key: `v${arm}`, weight })), ...changes });
  const day = (number) => `2026-03-${10 + number}T12:00:00Z`;

  test.each([
    [[95, 5], [4760, 240], "pass"],
    [[90, 5, 5], [4490, 260, 250], "pass"],
    [[1, 1], [4665, 4335], "warn"],
    [[1, 1, 1], [0, 5000, 5000], "fail"],
  ])("weights %j with units %j, in a file sorted by arm: %s", async (weights, counts, status) => {
    expect(checkOf(await analyse(planned(weights), split(counts)), "sample_ratio").status).toBe(status);
  });

  test("a mismatch that later traffic evens out still fails", async () => {
    const rows = split([1000, 1000], (i, arm) => ({ time: day(i < [400, 100][arm] ? 0 : 1) }));
    expect(checkOf(await analyse(planned([1, 1]), rows), "sample_ratio")).toMatchObject({
      status: "fail",
      message: expect.stringContaining("2026-03-10"),
    });
  });

  test("a split that is sound overall and far off in one segment is reported", async () => {
    const rows = split([1000, 1000], (i, arm) => ({ tier: i < [200, 40][arm] ? "free" : "pro" }));
    const record = await analyse(planned([1, 1], { segments: [{ attribute: "tier", values: ["free"] }] }), rows);
    expect(checkOf(record, "sample_ratio")).toMatchObject({
      status: "warn",
      message: expect.stringContaining("tier = free"),
    });
  });

  test("a day of exposures without outcomes fails", async () => {
    const rows = split([500, 500], (i) => ({ time: day(i % 5), resolved: i % 5 === 2 ? null : i % 2 }));
    expect(checkOf(await analyse(planned([1, 1]), rows), "logging_gaps")).toMatchObject({
      status: "fail",
      message: expect.stringContaining("2026-03-12"),
    });
  });
});

describe("faults in logging", () => {
  const [resolved] = abDefinition().metrics;
  const timeOf = (i) => `2026-03-1${i % 10}T12:00:00Z`;

  test("a guardrail whose events stop while exposures go on cannot pass", async () => {
    const guardrail = metric({ role: "guardrail", type: "proportion", better: "lower", margin: 0.1 });
    const rows = unitRows(400, undefined, (i) => ({ time: timeOf(i), y: i % 10 < 5 ? 0 : null }));
    const record = await analyse(abDefinition({ metrics: [resolved, guardrail] }), rows);
    expect(checkOf(record, "stale_guardrails").message).toContain("after Mar 14, 2026, 12:00 UTC");
    expect([record.findings[1].status, record.recommendation.action]).toEqual(["insufficient_data", "gather_more"]);
  });

  test("double logging, strangers' outcomes and missing attributes each warn with a likely cause", async () => {
    const rows = unitRows(50, undefined, (i) => ({ time: timeOf(0), y: null, tier: i < 45 ? "pro" : null }));
    const events = [...rows, ...rows.slice(0, 7), ...times(9, (i) => ({ unit: `stranger-${i}` }))].map(
      ({ unit }, id) => ({ id, unit, name: "y", value: 1 + (unit.length % 2), time: timeOf(1) }),
    );
    const segments = [{ attribute: "tier", values: ["pro"] }];
    const record = await analyse({ ...measuring(metric({ type: "mean" })), segments }, rows, [
      events,
      { as: "outcomes", append: true },
    ]);
    expect(["duplicates", "outcomes", "missing_fields"].map((key) => checkOf(record, key))).toMatchObject(
      [
        /^7 of 107 outcomes repeat.*Likely/,
        /^9 outcomes came from units with no.*Likely/,
        /^10 units have no tier.*Likely/,
      ].map((pattern) => ({ status: "warn", message: expect.stringMatching(pattern) })),
    );
  });

  test("returning units, whose outcomes go on while new exposures dwindle, are no outage", async () => {
    const rows = unitRows(500, undefined, (i) => ({ time: timeOf(i < 9 ? i + 1 : 0) }));
    const events = times(4500, (i) => ({ unit: rows[i % 1000].unit, name: "resolved", time: timeOf(1 + (i % 9)) }));
    expect(
      checkOf(await analyse(abDefinition(), rows, [events, { as: "outcomes", append: true }]), "logging_gaps").status,
    ).toBe("pass");
  });
});

test("a split that is sound overall and far off on one day is reported", async () => {
  const rows = unitRows(1000, undefined, (i, variant) => ({
    time: `2026-03-1${i < 950 ? 0 : variant === "control" ? 1 : 2}T12:00:00Z`,
  }));
  expect(checkOf(await analyse(abDefinition(), rows), "sample_ratio")).toMatchObject({
    status: "warn",
    message: expect.stringContaining("2026-03-11 (100.0% / 0.0%)"),
  });
});

test("an outage on most days is still an outage", async () => {
  const rows = unitRows(1000, undefined, (i) => ({
    time: `2026-03-1${i % 10}T12:00:00Z`,
    ...(i % 10 > 3 && { resolved: null }),
  }));
  expect(checkOf(await analyse(abDefinition(), rows), "logging_gaps").status).toBe("fail");
});

describe("the approved plan is applied", () => {
  const [resolved] = abDefinition().metrics;
  const rows = unitRows(400, undefined, (i) => ({
    plan: ["pro", "free", "staff", null][i % 4],
    time: `2026-03-1${i % 4}T12:00:00Z`,
  }));

  test("units that are not eligible are left out, and counted", async () => {
    const record = await analyse(abDefinition({ eligibility: [{ attribute: "plan", in: ["pro", "free"] }] }), rows);
    expect(countsOf(record, "units")).toEqual({ analysed: 400, ineligible: 400, several_arms: 0 });
  });

  test("a metric's exclusions touch that metric alone", async () => {
    const exclude = [{ attribute: "plan", in: ["staff"] }];
    const record = await analyse(
      abDefinition({ metrics: [resolved, { ...resolved, key: "outside", role: "secondary", exclude }] }),
      rows,
    );
    expect(record.findings.map(({ sums }) => sums.control.units)).toEqual([400, 300]);
    expect(countsOf(record, "units:outside")).toEqual({ included: 600, excluded: 200 });
  });

  test.each([
    ["3d", "ship"],
    ["4d", "gather_more"],
  ])("three days of exposures against a minimum runtime of %s give %s", async (minimumRuntime, action) => {
    const record = await analyse(abDefinition({ plan: { ...abDefinition().plan, minimumRuntime } }), rows);
    expect(record.recommendation.action).toBe(action);
  });

  test("a segment that the data spells differently is reported", async () => {
    const record = await analyse(abDefinition({ segments: [{ attribute: "plan", values: ["pro", "premium"] }] }), rows);
    expect(checkOf(record, "segments")).toMatchObject({
      status: "warn",
      message: expect.stringContaining("plan = premium"),
    });
  });

  test("a threshold turns latencies into a share of slow requests", async () => {
    const latencies = unitRows(100, undefined, (i, variant) => ({ y: variant === "control" ? i : 2 * i }));
    const [finding] = (await analyse(measuring(metric({ type: "average", above: 89 })), latencies)).findings;
    expectClose([finding.controlValue, finding.variantValue], [0.1, 0.55], 1e-12);
  });
});

test("few tenants count equally, whatever their traffic", async () => {
  const [{ input, expected, tolerance }] = casesOf("fewUnits");
  const rows = ARMS.flatMap((variant) =>
    input[variant].flatMap((y, i) => times(1 + 10 * i, () => ({ unit: `${variant}${i}`, variant, y }))),
  );
  const [finding] = (await analyse(measuring(metric({ type: "average" })), rows)).findings;

  expect(finding.fewUnits).toBe(true);
  expectClose(limits(finding.effect), expected.interval, tolerance);
});
