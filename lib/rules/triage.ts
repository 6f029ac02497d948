import type { Triage } from "@/lib/contracts/triage";
import type { Actor } from "@/lib/contracts/people";
import { forbidden, type Reason } from "@/lib/contracts/refusal";
import type { Version } from "@/lib/contracts/version";
import { whyLacksRole, whyNotSeeSides } from "./permissions";

/** Anyone responsible may own up to a failure. Waving one through takes a second person. */
export function whyNotTriage(actor: Actor, version: Version, ruling: Triage["ruling"]): Reason | null {
  const isOwn = version.editorIds.includes(actor.id) || version.definition.owner === actor.email;
  const needsAnother = ruling === "dismissed" && !version.solo;
  if (needsAnother && isOwn)
    return forbidden("own-version", "This version is yours, so an approver must dismiss its failures.");
  return (
    (needsAnother ? whyLacksRole(actor, "approver") : whyLacksRole(actor, "approver", "owner")) ??
    whyNotSeeSides(actor, version)
  );
}
