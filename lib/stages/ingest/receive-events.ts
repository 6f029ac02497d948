import type { Receipt } from "@/lib/contracts/events";
import type { Actor, IngestKey } from "@/lib/contracts/people";
import { Key } from "@/lib/contracts/primitives";
import { refuseIf } from "@/lib/contracts/refusal";
import { createThrottle } from "@/lib/platform/back-pressure";
import { db } from "@/lib/platform/database";
import { whyNotConnect } from "@/lib/rules/permissions";
import { runningLive } from "../lifecycle/live-runs";
import { fieldsOf, readEvents } from "./read-events";
import { storeExposures, storeOutcomes, storeRefusals } from "./store-events";

/** A small share of the pool's connections, so that pages and the kill switch always get one. */
const WRITERS = 6;
const MOST_UNSTORED_EVENTS = 100_000;
/** A commit costs about as much as this many events. */
const LEAST_WEIGHT = 100;

const throttle = createThrottle(WRITERS, MOST_UNSTORED_EVENTS);

async function store(events: unknown[], now: Date): Promise<Receipt> {
  const named = [...new Set(events.map((event) => fieldsOf(event).experiment))];
  const keys = named.flatMap((key) => Key.safeParse(key).data ?? []);
  const batch = readEvents(events, keys.length > 0 ? await runningLive(db, { key: { in: keys } }) : [], now);

  // Each commits by itself. If one fails, the client sends the batch again, and the rest counts as duplicates.
  const exposures = await storeExposures(batch.exposures, now);
  const outcomes = await storeOutcomes(batch.outcomes, now);
  await storeRefusals(batch.refused, now);

  const rejected = [
    ...batch.rejected,
    ...exposures.conflicts.map((index) => ({ index, reason: "This exposure is known with other attributes." })),
    ...outcomes.conflicts.map((index) => ({ index, reason: "id is known with different content." })),
  ].sort((first, second) => first.index - second.index);
  const accepted = exposures.accepted + outcomes.accepted;
  return { accepted, duplicates: events.length - accepted - rejected.length, rejected };
}

/** Answers once every sound event is on disk. The clock is read when the batch's turn comes, just before it is written. */
export async function receiveEvents(
  caller: Actor | IngestKey,
  events: unknown[],
  clock: () => Date = () => new Date(),
): Promise<Receipt> {
  refuseIf(whyNotConnect(caller));
  return throttle(Math.max(events.length, LEAST_WEIGHT), () => store(events, clock()));
}
