import { withoutConfigurations } from "@/lib/contracts/definition";
import type { Actor } from "@/lib/contracts/people";
import type { Result, SealedRecord } from "@/lib/contracts/record";
import type { Action } from "@/lib/contracts/record-parts";
import { notFound, Refusal, refuseIf } from "@/lib/contracts/refusal";
import type { VersionRef } from "@/lib/contracts/version";
import { db } from "@/lib/platform/database";
import { publicKeyOf, whySealIsBroken } from "@/lib/platform/seal";
import { settings } from "@/lib/platform/settings";
import { whyNotDecide } from "@/lib/rules/decisions";
import { whyHidden, whyNotRead } from "@/lib/rules/permissions";
import { versionById } from "../lifecycle/find-version";

/** The newest record, as the very bytes that were sealed. */
export async function readRecordDocument(actor: Actor, { key, number }: VersionRef): Promise<string> {
  refuseIf(whyNotRead(actor));
  const record = await db.record.findFirst({
    where: { version: { key, number } },
    orderBy: [{ version: { number: "desc" } }, { look: "desc" }],
  });
  if (!record)
    throw new Refusal(notFound("no-record", `${key} has no sealed record${number ? ` for version ${number}` : ""}.`));
  refuseIf(whyHidden(actor, await versionById(db, record.versionId)));
  return record.document;
}

export async function readResult(actor: Actor, digest: string): Promise<Result> {
  refuseIf(whyNotRead(actor));
  const row = await db.record.findUnique({
    where: { digest },
    include: { decisions: { include: { user: { select: { name: true } } }, orderBy: { id: "asc" } } },
  });
  if (!row) throw new Refusal(notFound("no-record", "No record has this digest."));

  const record = JSON.parse(row.document) as SealedRecord;
  const hidden = whyHidden(actor, await versionById(db, row.versionId));
  return {
    record: hidden ? ({ ...record, definition: withoutConfigurations(record.definition) } as SealedRecord) : record,
    whyHidden: hidden,
    whySealIsBroken: whySealIsBroken(record, publicKeyOf(settings().DOCKET_SIGNING_KEY)),
    decisions: row.decisions.map(({ action, variant, reason, override, final, user, createdAt }) => ({
      action: action as Action,
      variant,
      reason,
      override,
      final,
      by: user.name,
      at: createdAt.toISOString(),
    })),
    whyNotDecide: whyNotDecide(actor, row.decisions),
  };
}
