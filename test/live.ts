import { durationMs } from "@/lib/contracts/primitives";
import { db } from "@/lib/platform/database";
import { receiveEvents } from "@/lib/stages/ingest/receive-events";
import { launchVersion } from "@/lib/stages/lifecycle/launch-version";
import { readAssignment } from "@/lib/stages/watch/read-assignment";
import { advanceVersion } from "@/lib/worker/advance-version";
import { watchVersion } from "@/lib/worker/watch-version";
import { abDefinition, times } from "./definitions";
import { approved, owner } from "./workspace";

export const APPLICATION = { ingestKey: "support-bot" };

/** Hours after the launch of every test here. */
export const hour = (hours) => new Date(Date.UTC(2026, 2, 2) + hours * durationMs("1h"));

const measure = { type: "proportion", window: "2h" };
export const RESOLVED = { ...measure, key: "resolved", role: "primary", event: "resolved", better: "higher" };
export const LEAKS = {
  ...measure,
  key: "leaks",
  role: "guardrail",
  event: "leak",
  better: "lower",
  margin: 0.3,
  abort: true,
};

let unitTypes = 0;

/** Each has a unit type of its own, since live outcomes belong to no experiment. A look waits 2 + 1 hours. */
export async function launchLive({ plan, ...changes } = {}) {
  const definition = abDefinition({
    traffic: "observed",
    unit: `account${++unitTypes}`,
    metrics: [RESOLVED, LEAKS],
    plan: { units: 400, minimumEffect: 0.15, minimumRuntime: "1h", lateness: "1h", ...plan },
    ...changes,
  });
  return launchVersion(owner, await approved(definition), hour(0));
}

export const exposure = ({ key, number }, unit, variant, at, attributes?) => ({
  type: "exposure",
  experiment: key,
  version: number,
  unit,
  variant,
  time: hour(at).toISOString(),
  attributes,
});

export const outcome = ({ definition }, unit, name, value, at) => ({
  type: "outcome",
  id: [definition.unit, unit, name, at].join(":"),
  unitType: definition.unit,
  unit,
  name,
  value,
  time: hour(at).toISOString(),
});

/** An exposure and its outcomes. */
export const visit = (version, unit, variant, at, values) => [
  exposure(version, unit, variant, at),
  ...Object.entries(values).map(([name, value]) => outcome(version, unit, name, value, at)),
];

/** A hundred units, alternating between the arms, in the hour that ends at `end`. Rates are per fifty. */
export const hourOfTraffic = (version, end, resolved = [25, 25], leaks = [0, 0]) =>
  times(100, (i) =>
    visit(version, `${end}-${i}`, ["control", "treatment"][i % 2], end - (99 - i) / 100, {
      resolved: i >> 1 < resolved[i % 2],
      leak: i >> 1 < leaks[i % 2],
    }),
  ).flat();

export const send = (events, at) => receiveEvents(APPLICATION, events, () => hour(at));

/** What the worker does in a minute. */
export async function tick({ id }, at) {
  await watchVersion(id, hour(at));
  await advanceVersion(id, hour(at));
}

export async function recordsOf({ id }) {
  const rows = await db.record.findMany({ where: { versionId: id }, orderBy: { look: "asc" } });
  return rows.map(({ document }) => JSON.parse(document));
}

export async function configurationOf({ key }) {
  const { configuration } = await readAssignment(APPLICATION, undefined, () => false);
  return configuration.experiments.find((experiment) => experiment.key === key);
}
