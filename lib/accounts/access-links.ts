import { type Actor, type Joining, Role } from "@/lib/contracts/people";
import { conflict, notFound, Refusal } from "@/lib/contracts/refusal";
import { audit } from "@/lib/platform/audit";
import { db, takeLock, type Transaction } from "@/lib/platform/database";
import { toActor } from "./actors";
import { forgetAttempts } from "./passwords";
import { type Administrator, hasAdmin, requireAdmin } from "./people";
import { hashPassword, hashSecret, newSecret } from "./secrets";

const LIFETIME_MS = 7 * 86_400_000;

/** Replaces any earlier link, and returns the new one's path. */
async function issue(tx: Transaction, userId: string | null, now: Date): Promise<string> {
  const { secret, hash } = newSecret();
  await tx.accessLink.deleteMany({ where: { userId } });
  await tx.accessLink.create({ data: { hash, userId, expiresAt: new Date(now.getTime() + LIFETIME_MS) } });
  return `/join/${secret}`;
}

/** Null once the workspace has an admin. */
export function issueFirstAdminLink(now: Date = new Date()): Promise<string | null> {
  return db.$transaction(async (tx) => ((await hasAdmin(tx)) ? null : issue(tx, null, now)));
}

/** Serves as an invitation and as a password reset. */
export async function issuePasswordLink(actor: Administrator, userId: string, now: Date = new Date()): Promise<string> {
  requireAdmin(actor);
  return db.$transaction(async (tx) => {
    const user = await tx.user.findUnique({ where: { id: userId, deactivatedAt: null } });
    if (!user) throw new Refusal(notFound("no-such-person", "There is no such active person."));
    const path = await issue(tx, userId, now);
    await audit(tx, actor, { type: "user.link_issued", email: user.email });
    return path;
  });
}

/** Whom a link is for. Null means that it creates the first admin. */
export async function readLink(secret: string, now: Date = new Date(), tx: Transaction = db): Promise<Actor | null> {
  const link = await tx.accessLink.findUnique({
    where: { hash: hashSecret(secret), expiresAt: { gt: now } },
    include: { user: true },
  });
  if (link && (link.user || !(await hasAdmin(tx)))) return link.user && toActor(link.user);
  throw new Refusal(notFound("link-expired", "This link has been used or has expired. Ask an admin for a new one."));
}

export async function redeemLink({ secret, name, email, password }: Joining, now: Date = new Date()): Promise<Actor> {
  await forgetAttempts((await readLink(secret, now))?.email ?? email);
  const passwordHash = await hashPassword(password);
  return db.$transaction(async (tx) => {
    await takeLock(tx, "people");
    const invited = await readLink(secret, now, tx);
    if (!invited && (await tx.user.findUnique({ where: { email } }))) {
      throw new Refusal(conflict("email-taken", `${email} already has an account. Use another address for the admin.`));
    }
    await tx.accessLink.delete({ where: { hash: hashSecret(secret) } });
    // A reset may follow a theft, and whoever had the old password could have made tokens.
    const user = { id: invited?.id, passwordHash: { not: null } };
    if (invited)
      await tx.token.updateMany({ where: { user, kind: "personal", revokedAt: null }, data: { revokedAt: now } });

    const person = toActor(
      invited
        ? await tx.user.update({
            where: { id: invited.id },
            data: { name, passwordHash, sessionEpoch: { increment: 1 } },
          })
        : await tx.user.create({ data: { email, name, passwordHash, roles: Role.options } }),
    );
    await audit(
      tx,
      person,
      invited ? { type: "user.password_set" } : { type: "user.added", email, roles: person.roles },
    );
    return person;
  });
}
