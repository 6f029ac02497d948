import type { Actor } from "@/lib/contracts/people";
import { conflict, type Reason } from "@/lib/contracts/refusal";
import type { Version } from "@/lib/contracts/version";
import { whyLacksRole } from "./permissions";

export function whyNotManageLinks(actor: Actor): Reason | null {
  return whyLacksRole(actor, "owner", "approver", "admin");
}

/** Whoever holds a link may be a reviewer, and an earlier version's hypothesis can tell them which side is which. */
export function whySharingIsPaused({ reviewIsAhead }: Version): Reason | null {
  if (!reviewIsAhead) return null;
  return conflict(
    "review-ahead",
    "Sharing is paused, because another version of this experiment has a blind review ahead. It resumes when that version is sealed or archived.",
  );
}

export function whyNotShare(actor: Actor, version: Version): Reason | null {
  return whyNotManageLinks(actor) ?? whySharingIsPaused(version);
}
