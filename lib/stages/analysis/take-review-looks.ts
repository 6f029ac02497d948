import { usesReviewQueue } from "@/lib/contracts/definition";
import { db, LONG_WORK, takeLock } from "@/lib/platform/database";
import { sizeAtLook } from "@/lib/rules/review-looks";
import { versionById } from "../lifecycle/find-version";
import { firstUnsettled } from "../lifecycle/reviewers";
import { analyseShadow } from "./analyse-shadow";

/**
 * Takes each registered look whose part of the sample is settled, and marks the first that decides. A look reads only
 * its own part, so it does not matter how far the reviewers have got since. One that decides nothing shows nothing.
 */
export function takeReviewLooks(versionId: string, now: Date = new Date()): Promise<void> {
  return db.$transaction(async (tx) => {
    await takeLock(tx, `advance:${versionId}`);
    const version = await versionById(tx, versionId);
    const { definition } = version;
    if (!usesReviewQueue(definition) || !definition.review.looks) return;
    const where = { versionId, drawnAt: { not: null }, unblindedAt: null, decidingLook: null };
    const queue = await tx.reviewQueue.findUnique({ where });
    if (!queue) return;

    const { looks } = definition.review;
    const items = await tx.reviewItem.count({ where: { queueId: queue.id } });
    const settled = (await firstUnsettled(tx, version, queue.id)) ?? items;
    for (let look = queue.looksTaken + 1; look < looks && sizeAtLook(items, look, looks) <= settled; look++) {
      const { action, excluded = [] } = (await analyseShadow(tx, versionId, definition, now, look)).recommendation;
      // More labels could still bring an excluded slice into the rollout.
      const decides = action === "reject" || (action === "ship" && excluded.length === 0);
      await tx.reviewQueue.update({
        where: { id: queue.id },
        data: { looksTaken: look, decidingLook: decides ? look : null },
      });
      if (decides) return;
    }
  }, LONG_WORK);
}
