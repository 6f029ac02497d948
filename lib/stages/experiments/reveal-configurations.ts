import type { Actor } from "@/lib/contracts/people";
import type { Version, VersionRef } from "@/lib/contracts/version";
import { audit } from "@/lib/platform/audit";
import { mustStayBlind } from "@/lib/rules/permissions";
import { actOnVersion } from "../lifecycle/change-version";
import { markInsider } from "../lifecycle/reviewers";

/** Someone who could review may read the configurations instead, but not do both. */
export function revealConfigurations(actor: Actor, ref: VersionRef): Promise<Version> {
  return actOnVersion(actor, ref, "reveal", async (tx, version) => {
    if (!mustStayBlind(actor, version)) return version;
    const revealed = await markInsider(tx, version, actor);
    await audit(tx, actor, { type: "version.revealed", version });
    return revealed;
  });
}
