import type { Actor, TokenView } from "@/lib/contracts/people";
import { notFound, Refusal } from "@/lib/contracts/refusal";
import { audit } from "@/lib/platform/audit";
import { db } from "@/lib/platform/database";
import { newSecret } from "./secrets";

/** The secret is returned this once. */
export function createToken(actor: Actor, name: string): Promise<{ id: string; token: string }> {
  const { secret, hash } = newSecret("dkt_");
  return db.$transaction(async (tx) => {
    const { id } = await tx.token.create({ data: { userId: actor.id, name, hash } });
    await audit(tx, actor, { type: "token.created", name });
    return { id, token: secret };
  });
}

export function revokeToken(actor: Actor, id: string, now: Date = new Date()): Promise<void> {
  return db.$transaction(async (tx) => {
    const [token] = await tx.token.updateManyAndReturn({
      where: { id, userId: actor.id, revokedAt: null },
      data: { revokedAt: now },
    });
    if (!token) throw new Refusal(notFound("no-such-token", "You have no such token."));
    await audit(tx, actor, { type: "token.revoked", name: token.name });
  });
}

export function listTokens(actor: Actor): Promise<TokenView[]> {
  return db.token.findMany({
    where: { userId: actor.id, revokedAt: null },
    select: { id: true, name: true, createdAt: true, lastUsedAt: true },
    orderBy: { createdAt: "desc" },
  });
}
