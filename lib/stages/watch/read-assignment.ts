import { setTimeout } from "node:timers/promises";
import type { Actor, IngestKey } from "@/lib/contracts/people";
import { refuseIf } from "@/lib/contracts/refusal";
import { db } from "@/lib/platform/database";
import { digestOf } from "@/lib/platform/digest";
import { configurationOf } from "@/lib/rules/assignment";
import { forkConfigurationOf, isLaunchedFork } from "@/lib/rules/forks";
import { whyHidden, whyNotConnect } from "@/lib/rules/permissions";
import type { Configuration } from "@/sdk/src/configuration";
import { allRunningLive, isLaunchedAb, RUNNING_LIVE } from "../lifecycle/live-runs";

/** A kill on any copy of the server reaches the requests that wait on this one within about this long. */
const POLL_MS = 250;

/** Running versions never change, so their ids and stages say all that a configuration does. */
type State = { tag: string; stages: Map<string, number> };

async function readState(): Promise<State> {
  const where = { version: RUNNING_LIVE };
  const runs = await db.liveRun.findMany({
    where,
    select: { versionId: true, stage: true },
    orderBy: { versionId: "asc" },
  });
  return { tag: digestOf(runs), stages: new Map(runs.map(({ versionId, stage }) => [versionId, stage])) };
}

let nextPoll: Promise<State> | undefined;

/** All who wait share one query, and nothing is polled while nobody does. */
function pollState(): Promise<State> {
  return (nextPoll ??= setTimeout(POLL_MS)
    .then(readState)
    .finally(() => (nextPoll = undefined)));
}

/**
 * The SDK's configuration, and a tag for it. While the tag is the one that the caller `has`, this waits for a change
 * for as long as `isPatient`, and then gives no configuration.
 */
export async function readAssignment(
  caller: Actor | IngestKey,
  has: string | undefined,
  isPatient: () => boolean,
): Promise<{ tag: string; configuration: Configuration | null }> {
  refuseIf(whyNotConnect(caller));
  let state = await readState();
  while (state.tag === has && isPatient()) {
    // A shared poll may have begun before this request did, so a change that it reports is read again.
    if ((await pollState()).tag !== has) state = await readState();
  }
  if (state.tag === has) return { tag: has, configuration: null };

  const running = await allRunningLive(db, { id: { in: [...state.stages.keys()] } });
  const assigned = running.filter(({ definition }) => definition.traffic === "assigned");
  if (!("ingestKey" in caller)) for (const version of assigned) refuseIf(whyHidden(caller, version));
  const experiments = assigned
    .filter(isLaunchedAb)
    .map((version) => configurationOf(version, state.stages.get(version.id)!));
  return {
    tag: state.tag,
    configuration: { experiments, shadows: assigned.filter(isLaunchedFork).map(forkConfigurationOf) },
  };
}
