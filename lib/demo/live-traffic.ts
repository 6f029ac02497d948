import { stringify } from "yaml";
import { listPeople } from "@/lib/accounts/people";
import { type Actor, demoEmail, type Role } from "@/lib/contracts/people";
import { durationMs } from "@/lib/contracts/primitives";
import type { Version } from "@/lib/contracts/version";
import { db } from "@/lib/platform/database";
import { approveVersion } from "@/lib/stages/experiments/approve-version";
import { saveDraft } from "@/lib/stages/experiments/save-draft";
import { submitVersion } from "@/lib/stages/experiments/submit-version";
import { receiveEvents } from "@/lib/stages/ingest/receive-events";
import { launchVersion } from "@/lib/stages/lifecycle/launch-version";
import { recordDecision } from "@/lib/stages/results/record-decision";
import { readAssignment } from "@/lib/stages/watch/read-assignment";
import { advanceVersion } from "@/lib/worker/advance-version";
import { watchVersion } from "@/lib/worker/watch-version";
import { createAssigner } from "@/sdk/src/assign";
import type { Experiment } from "@/sdk/src/configuration";
import { CONTROL_RATES, LIVE_SCENARIOS, type LiveScenario } from "./live-scenarios";
import { Chance } from "./simulate";

/** Each arm draws its outcomes from a stream of its own, so that a story hardly depends on the hash's salt. */
type Streams = Record<string, Chance>;

/** What an application would send in one round: it asks the SDK for each new account's arm. */
function* simulateRound(
  experiment: Experiment,
  { traffic, treatment }: LiveScenario,
  streams: Streams,
  round: number,
  startMs: number,
): Generator<object> {
  const assign = createAssigner(experiment);
  const { key, version } = experiment;
  const stepMs = durationMs(traffic.round) / traffic.accountsPerRound;
  for (let account = 0; account < traffic.accountsPerRound; account++) {
    const unit = `${key}-account-${round * traffic.accountsPerRound + account}`;
    const variant = assign(unit).variant?.key;
    if (!variant) continue;

    const time = new Date(startMs + account * stepMs).toISOString();
    yield { type: "exposure", experiment: key, version, unit, variant, time };
    for (const [name, rate] of Object.entries(variant === "control" ? CONTROL_RATES : treatment)) {
      const value = streams[variant]!.happens(rate);
      yield { type: "outcome", id: `${unit}:${name}`, unitType: "account", unit, name, value, time };
    }
  }
}

export async function demoCast(): Promise<(role: Role) => Actor> {
  const people = await listPeople(null);
  return (role) => people.find(({ email }) => email === demoEmail(role))!;
}

export async function launchAs(as: (role: Role) => Actor, definition: object, at: Date): Promise<Version> {
  const version = await submitVersion(as("owner"), await saveDraft(as("owner"), { source: stringify(definition) }));
  await approveVersion(as("approver"), version, { digest: version.digest, acknowledge: true });
  return launchVersion(as("owner"), version, at);
}

async function play(scenario: LiveScenario, as: (role: Role) => Actor, streams: Streams, now: Date): Promise<void> {
  const { definition, traffic, decision } = scenario;
  const ref = { key: definition.key };
  const roundMs = durationMs(traffic.round);
  const launchMs = now.getTime() - traffic.rounds * roundMs;
  const { id: versionId } = await launchAs(as, definition, new Date(launchMs));

  for (let round = 0; round < traffic.rounds; round++) {
    const { configuration } = await readAssignment(as("owner"), undefined, () => false);
    const experiment = configuration?.experiments.find(({ key }) => key === ref.key);
    if (!experiment) break;
    const startMs = launchMs + round * roundMs;
    const end = new Date(startMs + roundMs);
    await receiveEvents(as("owner"), [...simulateRound(experiment, scenario, streams, round, startMs)], () => end);
    await watchVersion(versionId, end);
    await advanceVersion(versionId, end);
  }

  const record = await db.record.findFirst({ where: { versionId, final: true } });
  if (record && decision) await recordDecision(as("approver"), ref.key, { ...decision, digest: record.digest });
}

/** Plays each live scenario that is not there yet, on a clock that starts in the past. The demo's people must exist. */
export async function furnishLiveDemo(report: (progress: string) => void, now: Date = new Date()): Promise<void> {
  const as = await demoCast();
  for (const [index, scenario] of LIVE_SCENARIOS.entries()) {
    if (await db.experiment.findUnique({ where: { key: scenario.definition.key } })) continue;
    report(`Simulating live traffic ${index + 1} of ${LIVE_SCENARIOS.length}: ${scenario.definition.key}`);
    await play(scenario, as, { control: new Chance(index + 31), treatment: new Chance(index + 41) }, now);
  }
}
