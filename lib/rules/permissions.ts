import type { Actor, IngestKey, Role } from "@/lib/contracts/people";
import { conflict, forbidden, type Reason } from "@/lib/contracts/refusal";
import { STATE_NAMES, type Version, type VersionAction, type VersionState } from "@/lib/contracts/version";
import { formatList } from "@/lib/contracts/wording";

export function whyLacksRole(actor: Actor, ...roles: Role[]): Reason | null {
  if (roles.some((role) => actor.roles.includes(role))) return null;
  return forbidden(
    `${roles[0]}-required`,
    `This needs the ${formatList(roles, "disjunction")} role. An admin can grant it.`,
  );
}

function whyWrongState({ key, number, state }: Version, ...states: VersionState[]): Reason | null {
  if (states.includes(state)) return null;
  const wanted = formatList(
    states.map((each) => STATE_NAMES[each].toLowerCase()),
    "disjunction",
  );
  const message = `Version ${number} of ${key} is in the state "${STATE_NAMES[state].toLowerCase()}". This needs ${wanted}.`;
  return conflict(`not-${states[0]?.replace("_", "-")}`, message);
}

/** Someone who only reviews never learns which experiments exist. */
export function whyNotRead(actor: Actor): Reason | null {
  return whyLacksRole(actor, "viewer", "owner", "approver", "admin");
}

/** Sending events and reading the assignment configuration. */
export function whyNotConnect(caller: Actor | IngestKey): Reason | null {
  return "ingestKey" in caller ? null : whyLacksRole(caller, "owner");
}

function whyTakesNoFiles({ definition }: Version): Reason | null {
  if (definition.traffic === "imported") return null;
  return conflict(
    "live-traffic",
    "This version runs on live traffic, and takes no files. Post its events or pairs to /api/v1/events or /pairs.",
  );
}

function whyNotSign(actor: Actor, version: Version): Reason | null {
  if (version.editorIds.includes(actor.id) && !version.solo) {
    return forbidden("own-version", "You edited this version, so someone else must approve it.");
  }
  if (version.approverIds.includes(actor.id))
    return conflict("already-approved", "You have already approved this version.");
  return null;
}

function whyNotKill(actor: Actor, { ownerId, definition }: Version): Reason | null {
  const isNamed = actor.id === ownerId || [definition.owner, definition.operator].includes(actor.email);
  if (isNamed || actor.roles.includes("admin")) return null;
  return forbidden("not-named", "Only this version's owner or operator, or an admin, can use the kill switch.");
}

type Rule = (actor: Actor, version: Version) => Reason | null;

function ownerWhile(...states: VersionState[]): Rule {
  return (actor, version) => whyLacksRole(actor, "owner") ?? whyWrongState(version, ...states);
}

function approverWhile(...states: VersionState[]): Rule {
  return (actor, version) => whyLacksRole(actor, "approver") ?? whyWrongState(version, ...states);
}

/** Who may do what to a version, and when. The same reason refuses the request and explains the disabled button. */
export const whyNot: Record<VersionAction, Rule> = {
  submit: ownerWhile("draft"),
  withdraw: ownerWhile("in_review", "approved"),
  approve: (actor, version) => approverWhile("in_review")(actor, version) ?? whyNotSign(actor, version),
  requestChanges: approverWhile("in_review", "approved"),
  comment: whyNotRead,
  launch: ownerWhile("approved"),
  import: (actor, version) => ownerWhile("running")(actor, version) ?? whyTakesNoFiles(version),
  stop: ownerWhile("running"),
  kill: (actor, version) => whyNotKill(actor, version) ?? whyWrongState(version, "running"),
  closeReview: ownerWhile("stopped"),
  skipWait: ownerWhile("stopped"),
  unblind: whyNotRead,
  reveal: (actor) => whyLacksRole(actor, "owner", "approver"),
  archive: ownerWhile("draft", "in_review", "approved", "stopped", "analyzed"),
};

/** `reviewers` holds the addresses that the plan names, if it names any. */
export function mayReview(
  { id, email, roles }: Pick<Actor, "id" | "email" | "roles">,
  { solo, insiderIds, reviewers }: Pick<Version, "solo" | "insiderIds"> & { reviewers: string[] },
): boolean {
  const isNamed = reviewers.length === 0 || reviewers.includes(email);
  return roles.includes("reviewer") && isNamed && (solo || !insiderIds.includes(id));
}

/** Pairs with their sides named are shown only to those who have given up reviewing the experiment. */
export function whyNotSeeSides(actor: Actor, version: Version): Reason | null {
  const why = "These pairs show which side is which. To read them, first step out of this experiment's reviews.";
  return whyNotRead(actor) ?? (version.insiderIds.includes(actor.id) ? null : forbidden("unblind-first", why));
}

/** A configuration, such as a prompt that asks for bullet points, can tell a reviewer which side is which. */
export function mustStayBlind(actor: Actor, version: Version): boolean {
  return version.reviewIsAhead && actor.roles.includes("reviewer") && !version.insiderIds.includes(actor.id);
}

export function whyHidden(actor: Actor, version: Version): Reason | null {
  if (!mustStayBlind(actor, version)) return null;
  return forbidden(
    "may-review",
    "You may review this experiment, so its configurations are hidden until that review is sealed.",
  );
}
