import type { Actor, TokenKind, TokenView } from "@/lib/contracts/people";
import { notFound, Refusal } from "@/lib/contracts/refusal";
import { audit } from "@/lib/platform/audit";
import { db } from "@/lib/platform/database";
import type { Prisma } from "@/prisma/client/client";
import { requireAdmin } from "./people";
import { newSecret } from "./secrets";

const PREFIXES = { personal: "dkt_", ingest: "dki_" };

/** People manage their own tokens. Admins manage the workspace's ingest keys. */
function managedBy(actor: Actor, kind: TokenKind): Prisma.TokenWhereInput {
  if (kind === "ingest") requireAdmin(actor);
  return { kind, revokedAt: null, ...(kind === "personal" && { userId: actor.id }) };
}

/** The secret is returned this once. */
export async function createToken(actor: Actor, kind: TokenKind, name: string): Promise<{ id: string; token: string }> {
  if (kind === "ingest") requireAdmin(actor);
  const { secret, hash } = newSecret(PREFIXES[kind]);
  return db.$transaction(async (tx) => {
    const { id } = await tx.token.create({ data: { userId: actor.id, kind, name, hash } });
    await audit(tx, actor, { type: "token.created", kind, name });
    return { id, token: secret };
  });
}

export function revokeToken(actor: Actor, kind: TokenKind, id: string, now: Date = new Date()): Promise<void> {
  return db.$transaction(async (tx) => {
    const [token] = await tx.token.updateManyAndReturn({
      where: { id, ...managedBy(actor, kind) },
      data: { revokedAt: now },
    });
    if (!token) throw new Refusal(notFound("no-such-token", "There is no such token."));
    await audit(tx, actor, { type: "token.revoked", kind, name: token.name });
  });
}

export async function listTokens(actor: Actor, kind: TokenKind): Promise<TokenView[]> {
  return db.token.findMany({
    where: managedBy(actor, kind),
    select: { id: true, name: true, createdAt: true, lastUsedAt: true },
    orderBy: { createdAt: "desc" },
  });
}
