import type { Actor } from "@/lib/contracts/people";
import type { Version, VersionRef } from "@/lib/contracts/version";
import { audit } from "@/lib/platform/audit";
import { actOnVersion, moveVersion } from "./change-version";

export function archiveVersion(actor: Actor, ref: VersionRef, now: Date = new Date()): Promise<Version> {
  return actOnVersion(actor, ref, "archive", async (tx, version) => {
    await tx.reviewQueue.updateMany({ where: { versionId: version.id, closedAt: null }, data: { closedAt: now } });
    const archived = await moveVersion(tx, version, "archived");
    await audit(tx, actor, { type: "version.archived", version });
    return archived;
  });
}
