import type { Actor } from "@/lib/contracts/people";
import type { Version, VersionRef } from "@/lib/contracts/version";
import { audit } from "@/lib/platform/audit";
import { actOnVersion } from "./change-version";
import { markInsider } from "./reviewers";

/** Lets someone read pairs with their sides named, at the price of never reviewing this experiment again. */
export function unblind(actor: Actor, ref: VersionRef): Promise<Version> {
  return actOnVersion(actor, ref, "unblind", async (tx, version) => {
    if (version.insiderIds.includes(actor.id)) return version;
    const unblinded = await markInsider(tx, version, actor);
    await audit(tx, actor, { type: "pairs.read", version });
    return unblinded;
  });
}
