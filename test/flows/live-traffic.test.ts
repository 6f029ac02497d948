import { describe, expect, test } from "vitest";
import { readVersion } from "@/lib/stages/experiments/read-version";
import { receiveEvents } from "@/lib/stages/ingest/receive-events";
import { killVersion, stopVersion } from "@/lib/stages/lifecycle/stop-version";
import { readAssignment } from "@/lib/stages/watch/read-assignment";
import { createAssigner } from "@/sdk/src/assign";
import { times } from "../definitions";
import {
  APPLICATION,
  configurationOf,
  exposure,
  hour,
  hourOfTraffic,
  launchLive,
  LEAKS,
  RESOLVED,
  outcome,
  recordsOf,
  send,
  tick,
  visit,
} from "../live";
import { approver, checkOf, countsOf, owner, refusal, upload } from "../workspace";

const liveAt = async (version, at) => (await readVersion(owner, version, hour(at))).live;

async function finalRecord(version, at) {
  await stopVersion(owner, version, hour(at));
  await tick(version, at);
  return (await recordsOf(version)).at(-1);
}

/** The units that the SDK enrols of `count`, each with its arm. */
async function assigned(version, count) {
  const assign = createAssigner(await configurationOf(version));
  return times(count, (i) => [`ü${i}`, assign(`ü${i}`).variant?.key]).filter(([, variant]) => variant);
}

describe("receiving events", () => {
  test("each bad row gets its own reason, and sinks no other", async () => {
    const version = await launchLive({ segments: [{ attribute: "tier", values: ["pro"] }] });
    const [seen, done] = visit(version, "a", "control", 1, { resolved: 1 });
    const bad = [
      [null, "The event must be a set of fields"],
      [{ type: "run" }, "type must be one of: exposure, outcome"],
      [{ ...seen, unit: undefined }, "unit is required"],
      [{ ...seen, unit: 2 ** 53 }, "put it in quotes"],
      [{ ...seen, variant: "contrl" }, 'Did you mean "control"?'],
      [{ ...seen, version: 2 }, "Version 2 of"],
      [{ ...seen, experiment: "nothing" }, "No live version of nothing"],
      [{ ...seen, attributes: { tier: "\0" } }, "attributes.tier"],
      [{ ...seen, attributes: { tier: "pro" } }, "known with other attributes"],
      [{ ...done, id: "\0" }, "cannot be stored"],
      [{ ...done, unit: "\ud83d" }, "cannot be stored"],
      [{ ...done, time: "2026-03-02 01:00" }, "with a zone"],
      [{ ...done, time: "0000-01-01T00:00:00Z" }, "before 1970"],
      [{ ...done, time: hour(30).toISOString() }, "ahead of the server's clock"],
      [{ ...done, value: "high" }, "value must be"],
      [{ ...done, value: 2 }, "known with different content"],
    ];
    const odd = { ...done, id: '語"\\{😀},', unit: 7, time: "2026-03-02T10:00:00.123+09:00" };

    expect(await send([seen, done, ...bad.map(([event]) => event), odd, odd, seen], 1)).toEqual({
      accepted: 3,
      duplicates: 2,
      rejected: bad.map(([, reason], i) => ({ index: i + 2, reason: expect.stringContaining(reason) })),
    });
    expect((await liveAt(version, 1)).arrivals).toContainEqual(
      expect.objectContaining({ what: "Exposure of a to control", rejection: null }),
    );
  });

  test("the same rows, sent at once in opposite orders, are stored once", async () => {
    const events = hourOfTraffic(await launchLive(), 1);
    const receipts = await Promise.all([events, events.toReversed(), events].map((batch) => send(batch, 1)));
    expect(receipts.reduce((total, { accepted }) => total + accepted, 0)).toBe(300);
    expect(receipts.flatMap(({ rejected }) => rejected)).toEqual([]);
  });

  test("only an owner or an ingest key connects, and a live version takes no files", async () => {
    await expect(receiveEvents(approver, [])).rejects.toMatchObject(refusal("owner-required"));
    await expect(readAssignment(approver, undefined, () => false)).rejects.toMatchObject(refusal("owner-required"));
    await expect(upload(await launchLive(), [{ unit: "a" }])).rejects.toMatchObject(refusal("live-traffic"));
  });

  test.each([
    [0, "fail"],
    [4, "warn"],
    [5, "pass"],
  ])("five rejected exposures, of which %i are put right: %s", async (mended, status) => {
    const version = await launchLive();
    const broken = times(5, (i) => exposure(version, `b${i}`, "Control", 1));
    await send([...hourOfTraffic(version, 1), ...broken, ...broken], 1);
    await send(
      broken.slice(0, mended).map((event) => ({ ...event, variant: "control" })),
      2,
    );
    expect(checkOf(await finalRecord(version, 3), "missing_fields").status).toBe(status);
  });
});

describe("assigned traffic", () => {
  test.each([
    [2, "warn", "estimated"],
    [3, "fail", "withheld"],
  ])("%i of 200 units off their hash: %s", async (strays, status, finding) => {
    const version = await launchLive({ traffic: "assigned" });
    const other = { control: "treatment", treatment: "control" };
    const visits = (await assigned(version, 200)).flatMap(([unit, variant], i) =>
      visit(version, unit, i < strays ? other[variant] : variant, 1, { resolved: i % 2 }),
    );
    await send(visits, 1);
    const record = await finalRecord(version, 2);
    expect([checkOf(record, "off_hash").status, record.findings[0].status]).toEqual([status, finding]);
    expect(countsOf(record, "units")).toMatchObject({ analysed: 200 - strays, off_hash: strays });
  });

  test("the ramp waits for its hold and for fresh guardrail data from every arm, and moves no unit", async () => {
    const ramp = [{ enrol: 0.2, hold: "2h" }, { enrol: 0.5, hold: "1h" }, { enrol: 1 }];
    const version = await launchLive({ traffic: "assigned", ramp, plan: { lateness: "2h" } });
    const first = await assigned(version, 200);
    const leaks = (units, at) =>
      send(
        units.map(([unit]) => outcome(version, unit, "leak", 0, at)),
        at,
      );
    const positionAt = async (at) => {
      await tick(version, at);
      return [(await configurationOf(version)).enrolled, (await liveAt(version, at)).health.rampWaitsFor];
    };
    await send(
      first.map(([unit, variant]) => exposure(version, unit, variant, 0.5)),
      0.5,
    );
    await leaks([["stranger"], ...first.filter(([, variant]) => variant === "control")], 1);

    expect(await positionAt(1.9)).toEqual([2000, expect.stringContaining("hold")]);
    expect(await positionAt(2.1)).toEqual([2000, expect.stringContaining("every arm to send leak")]);
    await leaks(first, 2.2);
    expect(await positionAt(2.3)).toEqual([5000, expect.stringContaining("hold")]);
    expect(await assigned(version, 200)).toEqual(expect.arrayContaining(first));
    expect(await positionAt(3.4)).toEqual([5000, expect.stringContaining("in this stage")]);

    await leaks(first, 3.5);
    await send([exposure(version, first[0][0], first[0][1] === "control" ? "treatment" : "control", 3.5)], 3.5);
    expect(await positionAt(3.6)).toEqual([5000, expect.stringContaining("One arm for each unit")]);
    expect([(await liveAt(version, 3.65)).isUnwatched, (await liveAt(version, 4)).isUnwatched]).toEqual([false, true]);
  });

  test("exposures without the attributes that made them eligible hold the ramp, as no abort rule can see them", async () => {
    const eligibility = [{ attribute: "tier", in: ["pro"] }];
    const version = await launchLive({
      traffic: "assigned",
      eligibility,
      ramp: [{ enrol: 0.5, hold: "1h" }, { enrol: 1 }],
    });
    await send(hourOfTraffic(version, 1), 1);
    await tick(version, 1.5);
    expect(await liveAt(version, 1.5)).toMatchObject({
      stage: 0,
      health: { rampWaitsFor: expect.stringContaining("Missing fields") },
    });
  });

  test("tests in one layer cannot run on the same units", async () => {
    const inLayer = (from, to, unit = "user") =>
      launchLive({ traffic: "assigned", unit, layer: { key: "prompts", from, to } });
    const first = await inLayer(0, 0.5);
    await expect(inLayer(0.4, 1)).rejects.toMatchObject(refusal("layer-taken"));
    await expect(inLayer(0.5, 1, "session")).rejects.toMatchObject(refusal("layer-taken"));
    const units = [...(await assigned(first, 100)), ...(await assigned(await inLayer(0.5, 1), 100))];
    expect([units.length, new Set(units.map(([unit]) => unit)).size]).toEqual([100, 100]);
  });

  test("a request that waits is answered by a kill, and otherwise with nothing", async () => {
    const version = await launchLive({ traffic: "assigned" });
    const { tag } = await readAssignment(APPLICATION, undefined, () => false);
    expect(await readAssignment(APPLICATION, tag, () => false)).toEqual({ tag, configuration: null });

    let killed;
    const { configuration } = await readAssignment(APPLICATION, tag, () =>
      Boolean((killed ??= killVersion(owner, version))),
    );
    expect(configuration.experiments.map(({ key }) => key)).not.toContain(version.key);
  });
});

describe("abort rules", () => {
  test("count each unit once, show no arm's incidents, and stop the version by themselves", async () => {
    const version = await launchLive();
    await send(hourOfTraffic(version, 1, undefined, [0, 6]), 1);
    await send(
      times(20, (i) => outcome(version, "1-1", "leak", 1, 1 + i / 100)),
      1.3,
    );
    await tick(version, 1.3);
    const { health } = await liveAt(version, 1.3);
    expect(health.aborts).toEqual([{ metric: "leaks", variant: "treatment", progress: expect.closeTo(0.85, 1) }]);
    expect(health).toMatchObject({ arms: [{ units: 50 }, { units: 50 }], nextLook: { cutoff: hour(1).toISOString() } });

    await send([outcome(version, "1-99", "leak", 1, 1.4)], 1.4);
    await tick(version, 1.5);
    expect(await recordsOf(version)).toMatchObject([
      { ending: "aborted", recommendation: { action: "reject" }, aborts: [{ incidents: { variant: 7, control: 0 } }] },
    ]);
    expect((await readVersion(owner, version)).timeline.at(-2)).toMatchObject({
      by: "Docket",
      type: "version.aborted",
    });
    expect((await send([exposure(version, "after", "control", 2)], 2)).rejected).toHaveLength(1);
  });

  test.each([
    [{ above: 0.5 }, "analyzed"],
    [{ above: 1 }, "running"],
    [{ toleratedRatio: 3 }, "running"],
  ])("with %j, thirty incidents against ten leave the version %s", async (fields, state) => {
    const version = await launchLive({ metrics: [RESOLVED, { ...LEAKS, ...fields }] });
    await send(hourOfTraffic(version, 1, undefined, [10, 30]), 1);
    await tick(version, 1);
    expect((await readVersion(owner, version)).state).toBe(state);
  });

  test("come before an overdue look that would ship, and before a failed check", async () => {
    const version = await launchLive({ plan: { units: 100, looks: 1 } });
    await send(hourOfTraffic(version, 1, [10, 40]), 1);
    await send(hourOfTraffic(version, 2, undefined, [0, 30]), 2);
    await send(
      times(5, (i) => exposure(version, `2-${2 * i}`, "treatment", 3.5)),
      3.5,
    );
    await tick(version, 50);

    const [record, ...others] = await recordsOf(version);
    expect([record.recommendation.action, record.findings[0].status, others]).toEqual(["reject", "withheld", []]);
  });
});
