import type { Actor } from "@/lib/contracts/people";
import type { Version, VersionRef } from "@/lib/contracts/version";
import { audit } from "@/lib/platform/audit";
import { actOnVersion } from "../lifecycle/change-version";

export function commentOnVersion(actor: Actor, ref: VersionRef, comment: string): Promise<Version> {
  return actOnVersion(actor, ref, "comment", async (tx, version) => {
    await audit(tx, actor, { type: "version.commented", version, comment });
    return version;
  });
}
