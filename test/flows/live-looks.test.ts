import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { readVersion } from "@/lib/stages/experiments/read-version";
import { stopVersion } from "@/lib/stages/lifecycle/stop-version";
import { recordDecision } from "@/lib/stages/results/record-decision";
import { compareProportions } from "@/lib/stats/proportions";
import { compareRatios } from "@/lib/stats/ratios";
import { times } from "../definitions";
import { capped, compareWithCuped, percentile, ratioSums } from "../in-memory-sums";
import {
  exposure,
  hour,
  hourOfTraffic,
  launchLive,
  LEAKS,
  outcome,
  recordsOf,
  RESOLVED,
  send,
  tick,
  visit,
} from "../live";
import { expectClose, limits, Z } from "../reference-cases";
import { approver, checkOf, countsOf, owner, refusal } from "../workspace";

async function sendHours(version, hours, resolved?) {
  for (let end = 1; end <= hours; end++) await send(hourOfTraffic(version, end, resolved), end);
}
const storyOf = (records) =>
  records.map(({ looks, ending, recommendation }) => [looks.at(-1).units, recommendation.action, ending]);

test("looks fall where the plan puts them, whenever and however often the worker runs", async () => {
  const version = await launchLive();
  await sendHours(version, 5);
  await tick(version, 3.9);
  expect(await recordsOf(version)).toEqual([]);

  await tick(version, 4.1);
  const [first] = await recordsOf(version);
  expect(first).toMatchObject({
    look: { number: 1, final: false, cutoff: hour(1).toISOString() },
    retrospective: false,
  });
  expect(countsOf(first, "units")).toMatchObject({ analysed: 100, after_cutoff: 200 });
  expect(await readVersion(owner, version)).toMatchObject({
    state: "running",
    record: null,
    interimRecords: [{ look: 1 }],
  });
  const decision = { action: "reject", digest: first.seal.digest, reason: "Flat." };
  await expect(recordDecision(approver, version.key, decision)).rejects.toMatchObject(refusal("interim-record"));

  await Promise.all([tick(version, 50), tick(version, 50)]);
  const records = await recordsOf(version);
  expect(records[0]).toEqual(first);
  // The third look already rules out the minimum effect, but only the last may reject for that.
  expect(records[2].findings[0].effect.upper).toBeLessThan(0.15);
  expect(storyOf(records)).toEqual([
    [100, "gather_more", "ongoing"],
    [200, "gather_more", "ongoing"],
    [300, "gather_more", "ongoing"],
    [400, "reject", "as_planned"],
  ]);
  for (const looks of [records[3].looks, [...first.looks, ...first.looksAhead]])
    expectClose(
      looks.map(({ boundary }) => boundary),
      [4.333, 2.963, 2.359, 2.014],
      5e-4,
    );
  expect(await readVersion(owner, version)).toMatchObject({ state: "analyzed", record: { action: "reject" } });
});

test("the same traffic gives the same look under UTC−8 and UTC+14, at once or a month later", async () => {
  onTestFinished(() => vi.unstubAllEnvs());
  const lookIn = async (zone, at) => {
    vi.stubEnv("TZ", zone);
    const version = await launchLive({ plan: { units: 100, looks: 1 } });
    await sendHours(version, 2);
    await tick(version, at);
    const [{ look, checks, tallies, findings, recommendation }] = await recordsOf(version);
    return { look, checks, tallies, findings, recommendation };
  };
  expect(await lookIn("America/Los_Angeles", 4.1)).toEqual(await lookIn("Pacific/Kiritimati", 31 * 24));
});

test("a strong effect ships at the first look after the minimum runtime, and is marked as overstated", async () => {
  const version = await launchLive({ plan: { minimumRuntime: "2h" } });
  await sendHours(version, 4, [10, 40]);
  await tick(version, 50);

  const records = await recordsOf(version);
  expect(storyOf(records)).toEqual([
    [100, "gather_more", "ongoing"],
    [200, "ship", "decided_early"],
  ]);
  expect(records[1].notes).toEqual([expect.stringContaining("probably overstated")]);
  expect(records[1].looks.map(({ primary, boundary }) => primary[0].score > boundary)).toEqual([true, true]);
});

test("a burst that passes every target waits for the minimum runtime, in one look", async () => {
  const version = await launchLive({ plan: { minimumRuntime: "10h" } });
  await send(times(5, (i) => hourOfTraffic(version, i + 1, [20, 35])).flat(), 9);
  await tick(version, 12.9);
  expect(await recordsOf(version)).toEqual([]);
  await tick(version, 13.1);
  expect(storyOf(await recordsOf(version))).toEqual([[500, "ship", "as_planned"]]);
});

test("a stop by hand takes the looks that were due, spends only what it has earned, and ships nothing", async () => {
  const version = await launchLive({ plan: { minimumRuntime: "2h" } });
  await sendHours(version, 2, [10, 40]);
  await stopVersion(owner, version, hour(4.5));
  await send([outcome(version, "2-1", "leak", 1, 3)], 4.6);
  await tick(version, 50);

  const records = await recordsOf(version);
  expect(storyOf(records)).toEqual([
    [100, "gather_more", "ongoing"],
    [200, "gather_more", "stopped_early"],
  ]);
  expectClose(records[1].findings[0].criticalValue, 2.963, 5e-4);
  expect([records[1].findings[0].direction, records[1].findings[1].variantValue]).toEqual(["better", 0]);
});

test("a plan with a duration has one look, and counts each tenant's outcomes until its end", async () => {
  const csat = { key: "csat", role: "primary", type: "average", event: "csat", better: "higher" };
  const plan = { duration: "2d", units: 12, minimumEffect: 0.1 };
  const version = await launchLive({ metrics: [csat, { ...LEAKS, role: "secondary" }], plan });
  const history = times(12, (i) => outcome(version, `t${i}`, "csat", i, -20));
  const during = times(12, (i) => [
    exposure(version, `t${i}`, ["control", "treatment"][i % 2], 1),
    outcome(version, `t${i}`, "csat", i + (i % 2) + (i % 3) / 10, 47),
    outcome(version, `t${i}`, "csat", 1000 * i, 48.5),
  ]);
  await send(history, -20);
  await send(during.flat(), 48.6);
  await tick(version, 48.9);
  expect(await recordsOf(version)).toEqual([]);

  await tick(version, 49.1);
  const [record] = await recordsOf(version);
  expect(record).toMatchObject({ ending: "as_planned", recommendation: { action: "ship" } });
  expect(record.findings[0]).toMatchObject({ adjustment: "pre_period", effect: { estimate: expect.closeTo(1, 9) } });
});

test("backfill counts until the look, and the record says what came late or before the launch", async () => {
  const version = await launchLive({ plan: { units: 100, looks: 1 } });
  const early = visit(version, "veteran", "control", -5, { resolved: 1 });
  await send([...hourOfTraffic(version, 1), ...early], 3.9);
  await send([outcome(version, "1-99", "resolved", 1, 1.5)], 4.5);
  await tick(version, 5);

  const [record] = await recordsOf(version);
  expect([record.retrospective, record.findings[0].sums.variant.events]).toEqual([true, 25]);
  expect(checkOf(record, "late_outcomes").message).toMatch(/^201 outcomes arrived over 1 hour late/);
});

test.each([0, 1, 2, 16, 400])("a stop at %i of a million units gives statuses or finite numbers", async (count) => {
  const types = [
    { type: "mean" },
    { type: "average" },
    { type: "ratio", per: "d" },
    { type: "quantile", quantile: 0.5 },
  ];
  const others = [...types, { type: "mean", cap: 0.99, prePeriod: "1d" }, { event: "d", type: "mean" }].map(
    (fields, i) => ({
      ...RESOLVED,
      key: `m${i}`,
      role: "secondary",
      event: "y",
      ...fields,
    }),
  );
  const segments = [{ attribute: "tier", values: ["empty"] }];
  const version = await launchLive({ metrics: [RESOLVED, LEAKS, ...others], segments, plan: { units: 1e6 } });
  // A zero baseline, a huge effect and a constant.
  const values = (i) => ({ resolved: i % 2, leak: 0, y: (i % 2) * 1e20 * i + (i % 7), d: 1 });
  await send(times(count, (i) => visit(version, `u${i}`, ["control", "treatment"][i % 2], 1, values(i))).flat(), 1);
  await stopVersion(owner, version, hour(2));
  await tick(version, 2);

  const [{ findings, recommendation }] = await recordsOf(version);
  const estimated = findings.filter(({ status }) => status === "estimated");
  expect([findings.length, recommendation.action]).toEqual([16, "gather_more"]);
  expect(estimated.length).toBe({ 0: 0, 1: 0, 2: 2, 16: 2, 400: 7 }[count]);
  expect(estimated.flatMap(({ effect }) => limits(effect)).every(Number.isFinite)).toBe(true);
});

test("SQL agrees with plain arithmetic on shuffled, duplicated and late events", async () => {
  const quarters = (min, max) => fc.integer({ min: 4 * min, max: 4 * max }).map((count) => count / 4);
  const event = fc.record({ name: fc.constantFrom("y", "y", "d"), value: fc.nat(50), after: quarters(-3, 3) });
  const events = fc.uniqueArray(event, { minLength: 6, maxLength: 12, selector: ({ name, after }) => name + after });
  const units = fc.array(fc.record({ at: quarters(0, 1), events }), { minLength: 140, maxLength: 140 });
  const delivery = fc.infiniteStream(
    fc.record({ order: fc.nat(), delays: fc.array(quarters(0, 2), { minLength: 1, maxLength: 2 }) }),
  );
  const metrics = [
    { type: "proportion", above: 40 },
    { type: "mean" },
    { type: "average" },
    { type: "ratio", per: "d" },
    { type: "mean", cap: 0.9 },
    { type: "mean", prePeriod: "2h" },
    { type: "quantile", quantile: 0.5 },
  ].map((fields, i) => ({ ...RESOLVED, key: `m${i}`, role: i ? "secondary" : "primary", event: "y", ...fields }));
  const total = (values) => values.reduce((sum, value) => sum + value, 0);

  await fc.assert(
    fc.asyncProperty(fc.noBias(units), fc.noBias(delivery), async (population, deliveries) => {
      const plan = { units: 140, looks: 1, lateness: "2h" };
      const version = await launchLive({ metrics: [...metrics, LEAKS], plan });
      const sent = population.flatMap(({ at, events }, i) => [
        ...[at, at + 0.5].map((time) => exposure(version, `u${i}`, ["control", "treatment"][i % 2], time)),
        ...events.map(({ name, value, after }) => outcome(version, `u${i}`, name, value, at + after)),
      ]);
      const copies = sent.flatMap((each) => {
        const { order, delays } = deliveries.next().value;
        const at = (Date.parse(each.time) - hour(0)) / 3_600_000;
        return delays.map((delay) => ({ each, order, receivedAt: Math.min(at + 2, Math.ceil(at + delay)) }));
      });
      copies.sort((first, second) => first.order - second.order);
      for (const at of new Set(copies.map(({ receivedAt }) => receivedAt).sort((first, second) => first - second)))
        await send(
          copies.filter(({ receivedAt }) => receivedAt === at).map(({ each }) => each),
          at,
        );
      // Too late for the look, though the worker has not taken it yet.
      await send([outcome(version, "u0", "y", 1e6, population[0].at + 0.1)], 5.1);
      await tick(version, 6);

      const valuesOf = (wanted, from = 0) =>
        [1, 0].map((arm) =>
          population
            .filter((_unit, i) => i % 2 === arm)
            .map(({ events }) =>
              events
                .filter(({ name, after }) => name === wanted && after >= from && after < from + 2)
                .map(({ value }) => value),
            ),
        );
      const [y, d, before] = [valuesOf("y"), valuesOf("d"), valuesOf("y", -2)];
      const totals = y.map((arm) => arm.map(total));
      const expected = [
        compareProportions(
          ...y.map((arm) => ({ units: 70, events: arm.filter((values) => Math.max(...values) > 40).length })),
          Z,
        ),
        compareRatios(...totals.map((arm) => ratioSums(arm)), Z),
        compareRatios(
          ...totals.map((arm, i) =>
            ratioSums(
              arm,
              y[i].map(({ length }) => length),
            ),
          ),
          Z,
        ),
        compareRatios(...totals.map((arm, i) => ratioSums(arm, d[i].map(total))), Z),
        compareRatios(...capped(totals, 0.9).arms.map((arm) => ratioSums(arm)), Z),
        compareWithCuped(...totals.map((arm, i) => ({ y: arm, x: before[i].map(total) })), Z),
      ];

      const [{ findings, look }] = await recordsOf(version);
      expect(look.cutoff).toBe(hour(1).toISOString());
      expected.forEach(({ effect }, i) => expectClose(limits(findings[i].effect), limits(effect), 1e-9));
      expect([findings[6].variantValue, findings[6].controlValue]).toEqual(y.map((arm) => percentile(arm.flat(), 0.5)));
    }),
    { numRuns: 4, endOnFailure: true },
  );
});
