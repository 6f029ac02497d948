import { randomBytes } from "node:crypto";
import { withoutConfigurations } from "@/lib/contracts/definition";
import type { Actor } from "@/lib/contracts/people";
import { durationMs } from "@/lib/contracts/primitives";
import type { SealedRecord } from "@/lib/contracts/record";
import { notFound, Refusal, refuseIf } from "@/lib/contracts/refusal";
import type { NewShareLink, Report, ShareLinkLine } from "@/lib/contracts/results";
import { audit } from "@/lib/platform/audit";
import { db } from "@/lib/platform/database";
import { digestOfText } from "@/lib/platform/digest";
import { settings } from "@/lib/platform/settings";
import { whyNotManageLinks, whySharingIsPaused } from "@/lib/rules/sharing";
import type { Prisma, ShareLink } from "@/prisma/client/client";
import { findRecord, reportOf } from "./stored-record";

/** Links that are neither revoked nor expired, and whose maker still has access. */
async function standingLinks(where: Prisma.ShareLinkWhereInput, now: Date): Promise<(ShareLink & { by: string })[]> {
  const links = await db.shareLink.findMany({
    where: { ...where, revokedAt: null, expiresAt: { gt: now } },
    orderBy: { createdAt: "desc" },
  });
  const makers = await db.user.findMany({
    where: { id: { in: links.map(({ userId }) => userId) }, deactivatedAt: null },
  });
  const names = new Map(makers.map(({ id, name }) => [id, name]));
  return links.flatMap((link) => (names.has(link.userId) ? { ...link, by: names.get(link.userId)! } : []));
}

/** The address is returned this once. */
export async function createShareLink(
  actor: Actor,
  digest: string,
  { name, days }: NewShareLink,
  now: Date = new Date(),
): Promise<ShareLinkLine & { url: string }> {
  refuseIf(whyNotManageLinks(actor));
  const secret = randomBytes(32).toString("base64url");
  const expiresAt = new Date(now.getTime() + durationMs(`${days}d`)).toISOString();
  return db.$transaction(async (tx) => {
    const { id: recordId, version } = await findRecord(tx, { digest });
    refuseIf(whySharingIsPaused(version));
    const { id } = await tx.shareLink.create({
      data: { recordId, userId: actor.id, name, hash: digestOfText(secret), createdAt: now, expiresAt },
    });
    await audit(tx, actor, { type: "share.created", version, digest, link: id, name, expiresAt });
    return { id, name, by: actor.name, expiresAt, url: `${settings().DOCKET_PUBLIC_URL}/shared/${secret}` };
  });
}

export async function revokeShareLink(actor: Actor, digest: string, id: string, now: Date = new Date()): Promise<void> {
  refuseIf(whyNotManageLinks(actor));
  return db.$transaction(async (tx) => {
    const { id: recordId, version } = await findRecord(tx, { digest });
    const [link] = await tx.shareLink.updateManyAndReturn({
      where: { id, recordId, revokedAt: null },
      data: { revokedAt: now },
    });
    if (!link) throw new Refusal(notFound("no-such-link", "This record has no such link, or it is revoked already."));
    await audit(tx, actor, { type: "share.revoked", version, digest, link: id, name: link.name });
  });
}

export async function listShareLinks(actor: Actor, digest: string, now: Date = new Date()): Promise<ShareLinkLine[]> {
  refuseIf(whyNotManageLinks(actor));
  const links = await standingLinks({ recordId: (await findRecord(db, { digest })).id }, now);
  return links.map(({ id, name, by, expiresAt }) => ({ id, name, by, expiresAt: expiresAt.toISOString() }));
}

/** A record holds no pair's text. It does hold configurations, pairs' ids, and the very text that checks forbid. */
function forOutsiders(record: SealedRecord): SealedRecord {
  if (record.kind === "ab") return { ...record, definition: withoutConfigurations(record.definition) };
  return { ...record, definition: { ...withoutConfigurations(record.definition), checks: undefined }, sample: [] };
}

export async function readSharedReport(secret: string, now: Date = new Date()): Promise<Report & { expiresAt: Date }> {
  const [link] = await standingLinks({ hash: digestOfText(secret) }, now);
  if (!link)
    throw new Refusal(notFound("link-expired", "It has expired or was revoked. Ask its sender for a new one."));
  const stored = await findRecord(db, { id: link.recordId });
  refuseIf(whySharingIsPaused(stored.version));
  const report = await reportOf(stored);
  return { ...report, record: forOutsiders(report.record), expiresAt: link.expiresAt };
}
