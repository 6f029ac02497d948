import { Email, Name } from "@/lib/contracts/primitives";
import { audit } from "@/lib/platform/audit";
import { db, takeLock } from "@/lib/platform/database";
import type { User } from "@/prisma/client/client";
import { toActor } from "./actors";

type Claims = { sub: string; email?: unknown; email_verified?: unknown; name?: unknown };

/** Admits someone whose provider has verified their address, if they were invited or are from `domain`, as a viewer. */
export async function admitThroughSso(claims: Claims, domain: string | undefined): Promise<User | null> {
  const { data: email } = Email.safeParse(claims.email);
  // Some providers send this claim as text.
  if (!email || String(claims.email_verified) !== "true") return null;
  const name = Name.safeParse(claims.name).data ?? email;
  const oidcSubject = claims.sub;

  return db.$transaction(async (tx) => {
    await takeLock(tx, "people");
    const known = await tx.user.findUnique({ where: { oidcSubject } });
    if (known) return known.deactivatedAt ? null : known;

    const invited = await tx.user.findUnique({ where: { email } });
    // An address that is tied to another identity has been reassigned, and must not inherit the old holder's roles.
    if (invited ? invited.deactivatedAt || invited.oidcSubject : email.split("@")[1] !== domain) return null;

    const user = invited
      ? await tx.user.update({
          where: { email },
          data: { oidcSubject, name: invited.name === email ? name : invited.name },
        })
      : await tx.user.create({ data: { email, name, oidcSubject, roles: ["viewer"] } });
    await tx.accessLink.deleteMany({ where: { userId: user.id } });
    await audit(tx, toActor(user), { type: invited ? "user.sso_linked" : "user.added", email, roles: user.roles });
    return user;
  });
}
