import type { ForkView } from "@/lib/contracts/forks";
import type { Version } from "@/lib/contracts/version";
import { db } from "@/lib/platform/database";
import { settings } from "@/lib/platform/settings";
import { collectionEnds, isLaunchedFork, quotaUse } from "@/lib/rules/forks";
import { countSteps } from "../lifecycle/forks";

/** Null unless the version is a launched live shadow. */
export async function readFork(version: Version, blind: boolean, now: Date): Promise<ForkView | null> {
  if (!isLaunchedFork(version)) return null;
  const versionId = version.id;
  const [fork, steps, waitingHalves, rejected, rejections] = await Promise.all([
    db.fork.findUniqueOrThrow({ where: { versionId } }),
    countSteps(db, versionId),
    db.half.count({ where: { versionId, body: { not: null } } }),
    db.refusedEvent.count({ where: { versionId } }),
    db.refusedEvent.findMany({ where: { versionId }, orderBy: { receivedAt: "desc" }, take: 5 }),
  ]);
  const { earliest, latest } = collectionEnds(version);
  return {
    url: settings().DOCKET_PUBLIC_URL,
    pairs: fork.pairs,
    today: quotaUse(fork, now).begun,
    waitingHalves,
    expired: fork.expired,
    corrupted: fork.corrupted,
    rejected,
    steps,
    lastPairAt: fork.lastPairAt?.toISOString() ?? null,
    earliestEndAt: earliest.toISOString(),
    latestEndAt: latest.toISOString(),
    eraseAt: fork.eraseAt.toISOString(),
    erased: fork.erasedAt !== null,
    // What went wrong may well quote the candidate.
    stop: fork.stopCondition ? { condition: fork.stopCondition, detail: blind ? null : fork.stopDetail } : null,
    rejections: rejections.map(({ unit, reason, receivedAt }) => ({
      what: `Pair ${unit ?? "without an id"}`,
      at: receivedAt.toISOString(),
      rejection: reason,
    })),
  };
}
