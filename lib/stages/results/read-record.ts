import { withoutConfigurations } from "@/lib/contracts/definition";
import type { Actor } from "@/lib/contracts/people";
import type { SealedRecord } from "@/lib/contracts/record";
import { notFound, Refusal, refuseIf } from "@/lib/contracts/refusal";
import type { MemberReport } from "@/lib/contracts/results";
import type { Version, VersionRef } from "@/lib/contracts/version";
import { db } from "@/lib/platform/database";
import { whyNotDecide } from "@/lib/rules/decisions";
import { whyHidden, whyNotRead } from "@/lib/rules/permissions";
import { whyNotShare } from "@/lib/rules/sharing";
import { versionById } from "../lifecycle/find-version";
import { findRecord, reportOf } from "./stored-record";

/** The record with this digest, or else the experiment's newest, as the very bytes that were sealed. */
export async function readRecordDocument(actor: Actor, ref: VersionRef | { digest: string }): Promise<string> {
  refuseIf(whyNotRead(actor));
  const { version, document } = "key" in ref ? await newestRecord(ref) : await findRecord(db, ref);
  refuseIf(whyHidden(actor, version));
  return document;
}

async function newestRecord({ key, number }: VersionRef): Promise<{ version: Version; document: string }> {
  const record = await db.record.findFirst({
    where: { version: { key, number } },
    orderBy: [{ version: { number: "desc" } }, { look: "desc" }],
  });
  if (!record)
    throw new Refusal(notFound("no-record", `${key} has no sealed record${number ? ` for version ${number}` : ""}.`));
  return { version: await versionById(db, record.versionId), document: record.document };
}

export async function readResult(actor: Actor, digest: string): Promise<MemberReport> {
  refuseIf(whyNotRead(actor));
  const stored = await findRecord(db, { digest });
  const { record, ...report } = await reportOf(stored);
  const hidden = whyHidden(actor, stored.version);
  return {
    ...report,
    record: hidden ? ({ ...record, definition: withoutConfigurations(record.definition) } as SealedRecord) : record,
    whyHidden: hidden,
    whyNotDecide: whyNotDecide(actor, stored.decisions),
    whyNotShare: whyNotShare(actor, stored.version),
  };
}
