import { expect, test } from "vitest";
import { readVersion } from "@/lib/stages/experiments/read-version";
import { advanceVersion } from "@/lib/worker/advance-version";
import { abDefinition, times, unitRows } from "../definitions";
import { exposure, hour, hourOfTraffic, launchLive, LEAKS, outcome, recordsOf, RESOLVED, send, tick } from "../live";
import { analyse, checkOf, owner } from "../workspace";

const untimed = ({ window, abort, ...metric }) => metric;
const guarded = () => abDefinition({ metrics: [untimed(RESOLVED), untimed(LEAKS)] });

test("a guardrail that only the control logs, for most of its units, does not pass", async () => {
  const record = await analyse(
    guarded(),
    unitRows(400, undefined, (i, variant) => (variant === "control" && i % 20 ? { leak: 0 } : { leak: null })),
  );
  expect(record.recommendation.action).toBe("gather_more");
  expect(checkOf(record, "outcomes").message).toContain("far fewer of its units");
});

test("an outage of the primary's event fails, though another event goes on", async () => {
  const day = (i) => ({ time: hour(24 * (i % 7)).toISOString(), leak: 0, ...(i % 7 >= 2 && { resolved: null }) });
  const record = await analyse(guarded(), unitRows(700, undefined, day));
  expect(checkOf(record, "logging_gaps")).toMatchObject({
    status: "fail",
    message: expect.stringContaining("resolved all but vanished"),
  });
});

test("a value too small to cube counts as 0", async () => {
  const risk = { key: "risk", role: "secondary", type: "mean", event: "risk", window: "2h", better: "lower" };
  const version = await launchLive({ metrics: [RESOLVED, LEAKS, risk] });
  await send([...hourOfTraffic(version, 1), outcome(version, "1-1", "risk", 1e-120, 1)], 1);
  await tick(version, 5);
  expect((await recordsOf(version))[0].findings.find(({ metric }) => metric === "risk").status).toBe("no_variation");
});

test("a look that comes before the watch still sees an abort", async () => {
  const version = await launchLive({ plan: { units: 100, looks: 1, minimumEffect: 0.4 } });
  await send(hourOfTraffic(version, 1, [10, 45], [0, 12]), 1);
  await advanceVersion(version.id, hour(5));
  expect(await recordsOf(version)).toMatchObject([{ ending: "aborted", recommendation: { action: "reject" } }]);
});

test("units that fall back to the control after an incident still count against the treatment", async () => {
  const version = await launchLive();
  const fallbacks = times(30, (i) => exposure(version, `1-${2 * i + 1}`, "control", 1.1));
  await send([...hourOfTraffic(version, 1, [25, 25], [0, 30]), ...fallbacks], 1.1);
  await tick(version, 1.2);
  expect((await recordsOf(version))[0].recommendation.action).toBe("reject");
});

test("a guardrail whose rows all come before their exposures is not fresh", async () => {
  const version = await launchLive();
  await send(
    ["control", "treatment"].flatMap((arm) => [
      exposure(version, arm, arm, 1),
      outcome(version, arm, "leak", 1, 0.999),
    ]),
    1,
  );
  await tick(version, 1.1);
  expect((await readVersion(owner, version)).live.health.events).toContainEqual(
    expect.objectContaining({ event: "leak", isFresh: false }),
  );
});
