import type { Actor } from "@/lib/contracts/people";
import type { Version, VersionRef } from "@/lib/contracts/version";
import { audit } from "@/lib/platform/audit";
import { actOnVersion, moveVersion } from "../lifecycle/change-version";

export function withdrawVersion(actor: Actor, ref: VersionRef): Promise<Version> {
  return actOnVersion(actor, ref, "withdraw", async (tx, version) => {
    const draft = await moveVersion(tx, version, "draft");
    await audit(tx, actor, { type: "version.withdrawn", version });
    return draft;
  });
}

export function requestChanges(actor: Actor, ref: VersionRef, comment: string): Promise<Version> {
  return actOnVersion(actor, ref, "requestChanges", async (tx, version) => {
    const draft = await moveVersion(tx, version, "draft");
    await audit(tx, actor, { type: "version.changes_requested", version, comment });
    return draft;
  });
}
