import type { Actor, IngestKey, Role } from "@/lib/contracts/people";
import { db } from "@/lib/platform/database";
import type { User } from "@/prisma/client/client";
import { hashSecret } from "./secrets";

const LAST_USE_PRECISION_MS = 60_000;

export function toActor({ id, email, name, roles }: User): Actor {
  return { id, email, name, roles: roles as Role[] };
}

/** Read afresh for every request, so that a change of roles or a deactivation holds at once. */
export async function actorOfSession(id: string, sessionEpoch: number): Promise<Actor | null> {
  const user = await db.user.findUnique({ where: { id, sessionEpoch, deactivatedAt: null } });
  return user && toActor(user);
}

export async function holderOfToken(secret: string, now: Date = new Date()): Promise<Actor | IngestKey | null> {
  const token = await db.token.findUnique({
    where: { hash: hashSecret(secret), revokedAt: null },
    include: { user: true },
  });
  if (!token || (token.kind === "personal" && token.user.deactivatedAt)) return null;
  if (now.getTime() - (token.lastUsedAt?.getTime() ?? 0) > LAST_USE_PRECISION_MS) {
    await db.token.update({ where: { id: token.id }, data: { lastUsedAt: now } });
  }
  return token.kind === "personal" ? toActor(token.user) : { ingestKey: token.name };
}
