import type { Access, Actor, Invitation, Person } from "@/lib/contracts/people";
import { conflict, notFound, Refusal, refuseIf } from "@/lib/contracts/refusal";
import { audit } from "@/lib/platform/audit";
import { db, takeLock, type Transaction } from "@/lib/platform/database";
import { whyLacksRole } from "@/lib/rules/permissions";
import { toActor } from "./actors";

/** Null is whoever has a shell on the server's machine, who could write to the database anyway. */
export type Administrator = Actor | null;

export function requireAdmin(actor: Administrator): void {
  if (actor) refuseIf(whyLacksRole(actor, "admin"));
}

export async function hasAdmin(tx: Transaction): Promise<boolean> {
  return (await tx.user.count({ where: { roles: { has: "admin" }, deactivatedAt: null } })) > 0;
}

export async function addPerson(actor: Administrator, { email, name, roles }: Invitation): Promise<Actor> {
  requireAdmin(actor);
  return db.$transaction(async (tx) => {
    await takeLock(tx, "people");
    if (await tx.user.findUnique({ where: { email } })) {
      throw new Refusal(conflict("email-taken", `${email} already has an account.`));
    }
    const user = await tx.user.create({ data: { email, name: name ?? email, roles } });
    await audit(tx, actor, { type: "user.added", email, roles });
    return toActor(user);
  });
}

export async function changeAccess(
  actor: Administrator,
  id: string,
  { roles, active }: Access,
  now: Date = new Date(),
): Promise<Actor> {
  requireAdmin(actor);
  return db.$transaction(async (tx) => {
    await takeLock(tx, "people");
    const before = await tx.user.findUnique({ where: { id } });
    if (!before) throw new Refusal(notFound("no-such-person", "There is no such person."));

    const status = active
      ? { deactivatedAt: null }
      : { deactivatedAt: before.deactivatedAt ?? now, sessionEpoch: { increment: 1 } };
    const user = await tx.user.update({ where: { id }, data: { roles, ...status } });
    if (!active) {
      // Reactivating someone must not revive a token or link that may be why they were deactivated.
      await tx.token.updateMany({ where: { userId: id, kind: "personal", revokedAt: null }, data: { revokedAt: now } });
      await tx.accessLink.deleteMany({ where: { userId: id } });
    }
    if (actor && !(await hasAdmin(tx))) {
      throw new Refusal(conflict("last-admin", "That would leave no admin. Make someone else an admin first."));
    }
    await audit(tx, actor, { type: "user.changed", email: user.email, roles, active });
    return toActor(user);
  });
}

export async function listPeople(actor: Administrator): Promise<Person[]> {
  requireAdmin(actor);
  const users = await db.user.findMany({ orderBy: { email: "asc" } });
  return users.map((user) => ({
    ...toActor(user),
    active: !user.deactivatedAt,
    hasSignedUp: user.passwordHash !== null || user.oidcSubject !== null,
  }));
}
