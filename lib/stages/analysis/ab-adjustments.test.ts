import { expect, test } from "vitest";
import { abDefinition, times, unitRows } from "@/test/definitions";
import { compareWithCuped } from "@/test/in-memory-sums";
import { casesOf, expectClose, limits, Z } from "@/test/reference-cases";
import { analyse, checkOf, countsOf } from "@/test/workspace";

const ARMS = ["control", "treatment"];
const day = (number) => new Date(Date.UTC(2026, 2, 15 + number)).toISOString();
const measuring = (fields, plan, weights = [1, 1]) =>
  abDefinition({
    variants: ARMS.map((key, arm) => ({ key, weight: weights[arm] })),
    metrics: [{ key: "m", role: "primary", type: "mean", event: "y", better: "higher", ...fields }],
    plan: { units: 1000, minimumEffect: 0.1, ...plan },
  });
const rowsOf = (arms, fieldsOf) =>
  ARMS.flatMap((variant) =>
    arms[variant].map((y, i) => ({ unit: `${variant}${i}`, variant, ...fieldsOf(y, i, variant) })),
  );

test.each(casesOf("cappedMean"))("a capped mean through SQL: $name", async ({ input, expected, tolerance }) => {
  const definition = measuring({ cap: input.quantile }, {}, [input.control.length, input.treatment.length]);
  const [finding] = (
    await analyse(
      definition,
      rowsOf(input, (y) => ({ y })),
    )
  ).findings;
  expectClose([finding.cap, ...limits(finding.effect)], [expected.cap, ...expected.interval], tolerance);
});

test.each(casesOf("cuped"))("CUPED on a column through SQL: $name", async ({ input, expected, tolerance }) => {
  const outcomes = { control: input.control.y, treatment: input.treatment.y };
  const rows = rowsOf(outcomes, (y, i, variant) => ({ y, x: input[variant].x[i] + 0.1 }));
  const [finding] = (await analyse(measuring({ covariate: "x" }), rows)).findings;

  expect(finding.adjustment).toBe(expected.theta ? "cuped" : null);
  expectClose(limits(finding.effect), expected.interval, tolerance);
  if (expected.liftInterval) expectClose(limits(finding.lift), expected.liftInterval, tolerance);
});

test("a unit without a covariate gets the mean of those with one", async () => {
  const [{ input }] = casesOf("cuped");
  const known = ARMS.flatMap((variant) => input[variant].x.slice(5));
  const mean = known.reduce((total, x) => total + x) / known.length;
  const filled = (variant) => ({ y: input[variant].y, x: input[variant].x.map((x, i) => (i < 5 ? mean : x)) });
  const outcomes = { control: input.control.y, treatment: input.treatment.y };
  const rows = rowsOf(outcomes, (y, i, variant) => ({ y, x: i < 5 ? null : input[variant].x[i] }));

  const [finding] = (await analyse(measuring({ covariate: "x" }), rows)).findings;
  expectClose(limits(finding.effect), limits(compareWithCuped(filled("treatment"), filled("control"), Z).effect), 1e-9);
});

test("a pre-period reads only its own stretch before each exposure", async () => {
  const [{ input, expected, tolerance }] = casesOf("cuped");
  const outcomes = { control: input.control.y, treatment: input.treatment.y };
  const events = [
    ...rowsOf(outcomes, (value) => ({ value, time: day(1) })),
    ...rowsOf(outcomes, (_y, i, variant) => ({ value: input[variant].x[i], time: day(-3) })),
    ...rowsOf(outcomes, (_y, i) => ({ value: i * i, time: day(-8) })),
  ].map(({ unit, value, time }) => ({ unit, name: "y", value, time }));
  const exposures = rowsOf(outcomes, () => ({ time: day(0), y: null }));

  const record = await analyse(measuring({ prePeriod: "7d" }), exposures, [events, { as: "outcomes", append: true }]);
  expectClose(limits(record.findings[0].effect), expected.interval, tolerance);
  expect(countsOf(record, "outcomes")).toMatchObject({ counted: 65, prior: 65, early: 65 });
});

test("a plan with a duration sets each tenant against its own past, and counts nothing after the end", async () => {
  const [{ input, expected, tolerance }] = casesOf("fewUnits");
  const level = (i, variant) => (variant === "control" ? 10 : 3) * i;
  const events = [
    ...rowsOf(input, (_y, i, variant) => ({ value: level(i, variant), time: day(-10) })),
    ...rowsOf(input, (y, i, variant) => ({ value: y + level(i, variant), time: day(13) })),
    ...rowsOf(input, (_y, i) => ({ value: 1000 * i, time: day(15) })),
  ].map(({ unit, value, time }) => ({ unit, name: "y", value, time }));
  const exposures = rowsOf(input, () => ({ time: day(0), y: null }));
  const definition = measuring({ type: "average", window: "1d" }, { duration: "14d", units: 11 });
  const latecomer = { unit: "new", variant: "control", time: day(20) };

  const record = await analyse(definition, [...exposures, latecomer], [events, { as: "outcomes", append: true }]);
  expect(record.findings[0]).toMatchObject({ fewUnits: true, adjustment: "pre_period" });
  expectClose(limits(record.findings[0].effect), expected.interval, tolerance);
  expect(countsOf(record, "units")).toMatchObject({ analysed: 11, after_cutoff: 1 });
  expect(countsOf(record, "outcomes")).toMatchObject({ counted: 11, prior: 11, late: 11 });
});

test("a registered adjustment with nothing to adjust for is reported", async () => {
  const record = await analyse(
    measuring({ prePeriod: "7d" }),
    unitRows(40, undefined, (i) => ({ y: i })),
  );
  expect(record.findings[0].adjustment).toBeNull();
  expect(checkOf(record, "outcomes").message).toContain("nothing was adjusted");
});

test("a confidence sequence widens the interval as registered", async () => {
  const [{ expected, tolerance }] = casesOf("confidenceSequence");
  const rows = ARMS.flatMap((variant) => times(50, (i) => ({ unit: `${variant}${i}`, variant, y: i })));
  const [finding] = (await analyse(measuring({}, { units: 100, stopping: "confidence_sequence" }), rows)).findings;
  expectClose([finding.criticalValue, finding.confidence], [expected.z, 0.95], tolerance);
  expect(finding.effect.upper).toBeGreaterThan(expected.z * Math.sqrt((2 * 212.5) / 50));
});
