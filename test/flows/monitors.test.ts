import { describe, expect, test } from "vitest";
import { addPerson } from "@/lib/accounts/people";
import { MetricContract } from "@/lib/contracts/metric";
import { describeDifferences } from "@/lib/contracts/monitor-sentences";
import { MonitorSettings } from "@/lib/contracts/monitors";
import { parseOrRefuse } from "@/lib/contracts/parse";
import { demoEmail } from "@/lib/contracts/people";
import { furnishMonitors } from "@/lib/demo/monitors";
import { db } from "@/lib/platform/database";
import { readCatalogue, removeMetric, saveMetric } from "@/lib/stages/experiments/catalogue";
import { listMonitors, readMonitor } from "@/lib/stages/monitors/read-monitors";
import { removeMonitor } from "@/lib/stages/monitors/remove-monitor";
import { saveMonitor } from "@/lib/stages/monitors/save-monitor";
import { watchMonitor } from "@/lib/worker/watch-monitor";
import { times } from "../definitions";
import { hour, hourOfTraffic, launchLive, outcome, send } from "../live";
import { approver, owner, refusal, reviewer } from "../workspace";

let monitors = 0;

/** Set up at hour 1, on a unit type of its own. */
async function monitorOf(changes = {}) {
  const key = `monitor-${++monitors}`;
  const settings = { key, metric: "csat", unit: key, alertBelow: 3, minimumSample: 2, ...changes };
  const save = async (more, as, at, actor = owner) =>
    saveMonitor(
      actor,
      parseOrRefuse(MonitorSettings, { ...settings, ...more }),
      { as, catalogue: await readCatalogue() },
      hour(at),
    );
  await save({}, "new", 1);
  const event = (unit, name, value, at) => outcome({ definition: settings }, unit, name, value, at);
  const read = (at, page = 1) => readMonitor(approver, { key, page }, hour(at));
  return {
    key,
    save,
    event,
    read,
    /** One rating for each value, from units of their own. */
    rate: (at, values, receivedAt = at) =>
      send(
        values.map((value, i) => event(`${receivedAt}-${i}`, "csat", value, at)),
        receivedAt,
      ),
    round: (at) => watchMonitor(key, hour(at)).then(() => read(at)),
    async audited() {
      const where = { detail: { path: ["name"], equals: key } };
      const entries = await db.auditEntry.findMany({ where, orderBy: { number: "asc" } });
      return entries.map(({ type }) => type.replace("monitor.", ""));
    },
  };
}

const statesOf = ({ points }) => points.map(({ state }) => state);

test("the demo has an alert that ended, periods without a value, and an alert that fires", async () => {
  await addPerson(null, { email: demoEmail("owner"), roles: ["owner"] });
  await furnishMonitors(() => {}, hour(-100));
  await furnishMonitors((progress) => expect.fail(`Furnished again: ${progress}`));

  const latency = await readMonitor(owner, { key: "answer-latency", page: 1 }, hour(-100));
  expect(latency.alerts.map(({ endedAt }) => endedAt)).toEqual([null, hour(-115).toISOString()]);
  expect(new Set(statesOf(latency))).toEqual(new Set(["within", "breached", "too_few", "no_data"]));
});

describe("a period's value", () => {
  // prettier-ignore
  const ROWS = [
    ["a", "resolved", 1], ["a", "resolved", 1], ["b", "resolved", 0], ["c", "resolved", 1],
    ["a", "follow_up", 2], ["a", "follow_up", 1], ["b", "follow_up", 0],
    ["a", "cost_usd", 1], ["d", "cost_usd", 0.5], ["d", "answered", 1], ["a", "answered", 1],
    ["a", "latency_ms", 100], ["a", "latency_ms", 5000], ["a", "latency_ms", 9000], ["b", "latency_ms", 200],
  ];

  test.each([
    ["resolution", undefined, 2 / 3, 3],
    ["resolution", "answered", 2 / 4, 4],
    ["follow_ups", undefined, 3 / 2, 2],
    ["follow_ups", "answered", 3 / 3, 3],
    ["slow_requests", undefined, 1 / 4, 4],
    ["cost_per_resolved_case", undefined, 1.5 / 3, 3],
    ["p95_latency", undefined, 9000, 4],
    // A denominator alone would read as a perfect 0.
    ["corrected_answers", undefined, null, 0],
    ["pii_incidents", "answered", null, 0],
  ])("of %s among %s is %d over %d", async (metric, among, value, denominator) => {
    const { event, round } = await monitorOf({ metric, among, alertBelow: 0.1 });
    const rowsFrom = (start) => ROWS.map((row, i) => event(...row, start + i / 100));
    const otherUnitType = rowsFrom(0).map((row) => ({ ...row, id: `other-${row.id}`, unitType: "other", unit: "z" }));
    await send([...rowsFrom(0), ...rowsFrom(1), ...rowsFrom(2), ...otherUnitType], 2.5);

    expect((await round(2.5)).points).toMatchObject(
      [0, 1].map((start) => ({ start: hour(start).toISOString(), value, denominator })),
    );
  });

  test("is revised by late events, and events beyond the lateness are counted once and left out", async () => {
    const { rate, round } = await monitorOf({ lateness: "2h" });
    await rate(0.5, [4, 4]);
    expect((await round(1)).points).toMatchObject([{ value: 4, denominator: 2 }]);

    await rate(0.5, [1], 3);
    await rate(0.5, [5, 5], 3.001);
    for (const at of [3.002, 3.004, 3.1, 3.1, 3]) await round(at);
    expect((await round(4)).points[0]).toMatchObject({ value: 3, denominator: 3, lateEvents: 2 });
  });

  test("takes in events from a clock that runs ahead, and those committed just after a round", async () => {
    const { rate, round } = await monitorOf();
    await rate(5.5, [5], 1.5);
    await round(2);
    await rate(5.5, [4]);
    await round(6);
    await rate(5.5, [3], 5.999);
    expect((await round(6.02)).latest).toMatchObject({ value: 4, denominator: 3 });
  });

  test("is 0 when it is too small for a number to hold", async () => {
    const { rate, round } = await monitorOf();
    await rate(0.5, [Number.MIN_VALUE, 0, 0]);
    expect((await round(1)).latest).toMatchObject({ value: 0, denominator: 3 });
  });

  test("pools the arms of a running experiment", async () => {
    const version = await launchLive();
    const { round } = await monitorOf({ metric: "resolution", unit: version.definition.unit, alertBelow: 0.1 });
    await send(hourOfTraffic(version, 0.995, [10, 40]), 1);

    const view = await round(1);
    expect(view).toMatchObject({ latest: { value: 0.5, denominator: 100 }, experiments: [version.key] });
    expect(JSON.stringify(view)).not.toMatch(/control|treatment/);
  });
});

describe("an alert", () => {
  test("is raised once, outlasts silence and thin periods, and ends on a sound period", async () => {
    const { rate, read, round, audited } = await monitorOf();
    expect((await read(1)).state).toBe("waiting");
    const states = [];
    for (const [at, values] of [[], [1], [3, 3], [1, 2], [1, 1], [], [5], [4, 5]].entries()) {
      await rate(at + 0.5, values);
      states.push((await round(at + 1)).state);
    }
    expect(states).toEqual(["no_data", "too_few", "within", "firing", "firing", "firing", "firing", "within"]);
    expect((await read(8)).alerts).toEqual([
      {
        raisedAt: hour(4).toISOString(),
        cause: "1.5 over 2 events in the hour from Mar 2, 2026, 03:00 UTC, which is below 3.",
        endedAt: hour(8).toISOString(),
        ending: "4.5 over 2 events in the hour from Mar 2, 2026, 07:00 UTC, which is not below 3.",
      },
    ]);
    expect(await audited()).toEqual(["saved", "alerted", "recovered"]);
    expect((await read(8.1)).state).toBe("unwatched");
  });

  test("is raised by events that always come a period late, however many workers run", async () => {
    const { rate, round, audited } = await monitorOf({ alertAbove: 4 });
    await round(2);
    await rate(0.5, [5, 5], 2.5);
    await Promise.all(times(3, () => round(2.5)));
    expect(await round(2.6)).toMatchObject({ state: "firing", latest: { state: "no_data" } });
    expect(await audited()).toEqual(["saved", "alerted"]);
  });

  test("is recorded for a breach while the worker was down, and not for one before the monitor", async () => {
    const { rate, round, read } = await monitorOf();
    for (const [at, value] of [1, 5, 5, 2, 5].entries()) await rate(at - 1.5, [value, value]);

    const view = await round(50);
    expect(view.alerts).toMatchObject([{ cause: expect.stringMatching(/^2 over/), endedAt: hour(50).toISOString() }]);
    expect([view.pages, view.points.length]).toEqual([2, 48]);
    expect(statesOf(await read(50, 2))).toEqual(["breached", "within", "within", "breached"]);
    expect((await read(50, 3)).points).toEqual([]);
  });
});

describe("a monitor", () => {
  test("keeps its alert under a new title, ends it under new limits, and starts afresh on a new measure", async () => {
    const { key, rate, round, read, save, audited } = await monitorOf();
    await rate(0.5, [2, 2]);
    await round(1);
    await save({ title: "Ratings" }, "changed", 1);
    expect((await listMonitors(owner, hour(1))).find(({ definition }) => definition.key === key).state).toBe("firing");

    await save({ alertBelow: 2 }, "changed", 1);
    expect(await read(1)).toMatchObject({ state: "within", alerts: [{ ending: expect.stringContaining("changed") }] });

    await save({ period: "15m" }, "changed", 1);
    expect(await read(1)).toMatchObject({ state: "waiting", points: [], alertCount: 1 });
    expect(statesOf(await round(1))).toEqual(["breached", "no_data"]);

    await removeMonitor(owner, key);
    await expect(round(2)).rejects.toMatchObject(refusal("no-such-monitor"));
    expect(await audited()).toEqual(["saved", "alerted", "saved", "saved", "saved", "removed"]);
  });

  test("raises nothing about the past when its minimum sample is lowered", async () => {
    const { rate, round, save } = await monitorOf();
    await rate(0.5, [1]);
    await rate(1.5, [5]);
    await round(2);
    await save({ minimumSample: 1 }, "changed", 2);
    const view = await round(2);
    expect([statesOf(view), view.alerts]).toEqual([["breached", "within"], []]);
  });

  test("keeps its copy of a metric, and says which parts of it cannot apply", async () => {
    const exclude = [{ attribute: "plan", in: ["free"] }];
    const metric = { key: "own", type: "average", event: "csat", better: "higher", unit: "tenant", exclude };
    await saveMetric(owner, MetricContract.parse(metric), "new");
    await expect(monitorOf({ metric: "own" })).rejects.toThrow("unit must be tenant");
    const { save } = await monitorOf({ metric: "own", unit: "tenant" });

    await removeMetric(owner, "own");
    expect(describeDifferences(await save({ title: "Kept" }, "changed", 1))).toMatch("plan is free are not left out");
  });

  test.each([
    [{ metric: "resolutoin" }, 'metric is not in the catalogue. Did you mean "resolution"?'],
    [{ metric: "resolution", alertBelow: 50 }, "write 5% as 0.05"],
    [{ metric: "resolution", alertBelow: undefined, alertAbove: 1 }, "alertAbove must be at least 0 and below 1"],
    [{ alertBelow: undefined }, "alertAbove or alertBelow is required"],
    [{ alertAbove: 2 }, "every value would alert"],
    [{ among: "answered" }, "among suits only a proportion or a mean"],
    [{ lateness: "2w" }, "lateness must be at most 7d"],
    [{ variant: "treatment" }, 'has no field "variant"'],
  ])("is refused with %j", (changes, message) => expect(monitorOf(changes)).rejects.toThrow(message));

  test("is changed only by owners, under a key of its own, and is hidden from reviewers", async () => {
    const { key, save } = await monitorOf();
    await expect(save({}, "changed", 1, approver)).rejects.toMatchObject(refusal("owner-required"));
    await expect(removeMonitor(approver, key)).rejects.toMatchObject(refusal("owner-required"));
    await expect(save({}, "new", 1)).rejects.toMatchObject(refusal("key-taken"));
    await expect(save({ key: "unknown" }, "changed", 1)).rejects.toMatchObject(refusal("no-such-monitor"));
    await expect(listMonitors(reviewer)).rejects.toMatchObject(refusal("viewer-required"));
    await expect(readMonitor(reviewer, { key, page: 1 })).rejects.toMatchObject(refusal("viewer-required"));
  });
});
