import { RecordBody, type SealedRecord } from "@/lib/contracts/record";
import type { Action } from "@/lib/contracts/record-parts";
import { notFound, Refusal } from "@/lib/contracts/refusal";
import type { DecisionEntry, Report } from "@/lib/contracts/results";
import type { Version } from "@/lib/contracts/version";
import { db, type Transaction } from "@/lib/platform/database";
import { publicKeyOf, whySealIsBroken } from "@/lib/platform/seal";
import { settings } from "@/lib/platform/settings";
import type { Decision, Record as RecordRow } from "@/prisma/client/client";
import { versionById } from "../lifecycle/find-version";

type DecisionRow = Decision & { user: { name: string } };
export type StoredRecord = RecordRow & { version: Version; decisions: DecisionRow[] };

export async function findRecord(tx: Transaction, where: { digest: string } | { id: number }): Promise<StoredRecord> {
  const row = await tx.record.findUnique({
    where,
    include: { decisions: { include: { user: { select: { name: true } } }, orderBy: { id: "asc" } } },
  });
  if (!row) throw new Refusal(notFound("no-record", "No record has this digest."));
  return { ...row, version: await versionById(tx, row.versionId) };
}

/** The seal is checked on what was stored. Only then are the fields that later releases added filled in. */
function openRecord(document: string): Pick<Report, "record" | "whySealIsBroken"> {
  const stored = JSON.parse(document) as SealedRecord;
  const { seal, ...body } = stored;
  return {
    whySealIsBroken: whySealIsBroken(stored, publicKeyOf(settings().DOCKET_SIGNING_KEY)),
    record: { ...RecordBody.parse(body), seal },
  };
}

export function toDecisionEntry({
  action,
  variant,
  reason,
  override,
  final,
  user,
  createdAt,
}: DecisionRow): DecisionEntry {
  return { action: action as Action, variant, reason, override, final, by: user.name, at: createdAt.toISOString() };
}

export async function reportOf({ document, decisions, versionId }: StoredRecord): Promise<Report> {
  const looks = await db.record.findMany({
    where: { versionId },
    select: { look: true, digest: true, sealedAt: true },
    orderBy: { look: "asc" },
  });
  return {
    ...openRecord(document),
    decisions: decisions.map(toDecisionEntry),
    looks: looks.map(({ look, digest, sealedAt }) => ({
      number: look,
      digest,
      sealedAt: sealedAt.toISOString(),
    })),
  };
}
