import type { Receipt } from "@/lib/contracts/events";
import type { PairBatch } from "@/lib/contracts/forks";
import type { Actor, IngestKey } from "@/lib/contracts/people";
import { storableExcerpt } from "@/lib/contracts/primitives";
import { refuseIf } from "@/lib/contracts/refusal";
import { createThrottle } from "@/lib/platform/back-pressure";
import { db, insertRows, type Transaction } from "@/lib/platform/database";
import { digestOfText } from "@/lib/platform/digest";
import { type ForkVersion, quotaUse, tooManyCorrupted } from "@/lib/rules/forks";
import { whyNotConnect } from "@/lib/rules/permissions";
import type { Fork } from "@/prisma/client/client";
import { findFork, lockFork } from "../lifecycle/forks";
import { unblind } from "../lifecycle/unblind";
import { storePairs } from "./join-halves";
import { type Known, Matcher } from "./match-halves";
import { type Half, type HalfBody, halfReader } from "./read-halves";
import { stopForSafety } from "./report-stop";

const WRITERS = 3;
const MOST_UNSTORED_PAIRS = 10_000;
const LEAST_WEIGHT = 20;

const throttle = createThrottle(WRITERS, MOST_UNSTORED_PAIRS);

async function knownHalves(tx: Transaction, versionId: string, keys: string[]): Promise<Known[]> {
  const rows = await tx.$queryRaw<(Omit<Known, "body"> & { body: string | null })[]>`
    SELECT key, side, fingerprints, corrupted, received_at AS "receivedAt", body FROM half
    WHERE version_id = ${versionId}::uuid AND key = ANY (${keys}::text[])`;
  return rows.map((row) => ({ ...row, body: row.body === null ? null : (JSON.parse(row.body) as HalfBody) }));
}

async function write(
  tx: Transaction,
  { id, definition }: ForkVersion,
  { importId }: Fork,
  { fresh, joined, corrupted }: Matcher,
): Promise<void> {
  await tx.$executeRaw`
    UPDATE half SET body = NULL WHERE version_id = ${id}::uuid AND key = ANY (${joined.map(({ key }) => key)}::text[])`;
  await insertRows(
    tx,
    "half",
    fresh.map(({ receivedAt, body, ...half }) => ({
      ...half,
      version_id: id,
      received_at: receivedAt,
      body: body && JSON.stringify(body),
    })),
  );
  await storePairs(tx, definition, importId, joined);
  if (corrupted.size === 0) return;
  const key = { in: [...corrupted] };
  await tx.half.updateMany({ where: { versionId: id, key }, data: { corrupted: true } });
  await tx.pair.updateMany({ where: { importId, key }, data: { state: "corrupted" } });
}

async function store(
  tx: Transaction,
  version: ForkVersion,
  read: (Half[] | string)[],
  now: Date,
): Promise<{ receipt: Receipt; alarm?: [string, string] }> {
  const { fork, isCollecting } = await lockFork(tx, version.id);
  const { daily } = version.definition.safety.quota;
  const { day, begun: begunToday } = quotaUse(fork, now);

  const keys = read.flatMap((halves) => (typeof halves === "string" ? [] : halves[0]!.key));
  const matcher = new Matcher(await knownHalves(tx, version.id, keys), now, (begun) => {
    if (!isCollecting) return `Version ${version.number} of ${version.key} is no longer collecting.`;
    if (begunToday + begun >= daily) return `The safety contract's quota of ${daily} pairs a day is used up.`;
  });
  const outcomes = read.map((halves) =>
    typeof halves === "string" ? { reason: halves } : matcher.take(halves, isCollecting),
  );
  await write(tx, version, fork, matcher);

  const totals = { pairs: fork.pairs + matcher.joined.length, corrupted: fork.corrupted + matcher.corrupted.size };
  const lastPairAt = matcher.fresh.length > 0 ? now : undefined;
  await tx.fork.update({
    where: { versionId: version.id },
    data: { ...totals, day, begunThatDay: begunToday + matcher.begun, lastPairAt },
  });

  const count = (wanted: string): number => outcomes.filter((outcome) => outcome === wanted).length;
  const rejected = outcomes.flatMap((outcome, index) => (typeof outcome === "string" ? [] : { index, ...outcome }));
  const receipt = { accepted: count("accepted"), duplicates: count("duplicate"), rejected };
  if (matcher.mismatch)
    return { receipt, alarm: ["identity_mismatch", `The halves of ${matcher.mismatch} name different units.`] };
  if (isCollecting && tooManyCorrupted(totals.corrupted, totals.pairs))
    return { receipt, alarm: ["corrupted_pairs", `${totals.corrupted} pairs arrived in conflicting forms.`] };
  return { receipt };
}

/** A retry of the same pair is refused for the same reason, and counts once. */
async function storeRejections(
  versionId: string,
  pairs: unknown[],
  { rejected }: Receipt,
  receivedAt: Date,
): Promise<void> {
  const data = rejected.map(({ index, reason }) => {
    const { id } = Object(pairs[index]) as { id?: unknown };
    const name = typeof id === "string" || typeof id === "number" ? storableExcerpt(String(id), 256) : null;
    return {
      digest: digestOfText(`${versionId} ${name} ${reason}`),
      versionId,
      unit: name,
      reason: storableExcerpt(reason, 1000),
      receivedAt,
    };
  });
  if (data.length > 0)
    await db.refusedEvent.createMany({
      data: data.sort((a, b) => a.digest.localeCompare(b.digest)),
      skipDuplicates: true,
    });
}

/** Answers once every sound half is on disk. The halves of a pair may come apart, in any order, and any number of times. */
export async function receivePairs(
  caller: Actor | IngestKey,
  { experiment, version: number, pairs, counts }: PairBatch,
  clock: () => Date = () => new Date(),
): Promise<Receipt> {
  refuseIf(whyNotConnect(caller));
  const version = await findFork(db, { key: experiment, number });
  // Whoever sends pairs knows which side is which.
  if (!("ingestKey" in caller) && !version.insiderIds.includes(caller.id)) await unblind(caller, version);

  return throttle(Math.max(pairs.length, LEAST_WEIGHT), async () => {
    const read = pairs.map(halfReader(version.definition));
    const now = clock();
    const { receipt, alarm } = await db.$transaction((tx) => store(tx, version, read, now));
    if (alarm) await stopForSafety(null, version.id, ...alarm, now);
    if (version.state === "running") await storeRejections(version.id, pairs, receipt, now);
    if (counts) await db.forkCount.createMany({ data: { ...counts, versionId: version.id }, skipDuplicates: true });
    return receipt;
  });
}
