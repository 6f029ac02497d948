import type { Actor } from "@/lib/contracts/people";
import type { Action, Result, SealedRecord } from "@/lib/contracts/record";
import { notFound, Refusal, refuseIf } from "@/lib/contracts/refusal";
import type { VersionRef } from "@/lib/contracts/version";
import { db } from "@/lib/platform/database";
import { publicKeyOf, whySealIsBroken } from "@/lib/platform/seal";
import { settings } from "@/lib/platform/settings";
import { whyNotDecide } from "@/lib/rules/decisions";
import { whyNotRead } from "@/lib/rules/permissions";

/** The newest record, as the very bytes that were sealed. */
export async function readRecordDocument(actor: Actor, { key, number }: VersionRef): Promise<string> {
  refuseIf(whyNotRead(actor));
  const record = await db.record.findFirst({
    where: { version: { key, number } },
    orderBy: [{ version: { number: "desc" } }, { look: "desc" }],
  });
  if (record) return record.document;
  throw new Refusal(notFound("no-record", `${key} has no sealed record${number ? ` for version ${number}` : ""}.`));
}

export async function readResult(actor: Actor, digest: string): Promise<Result> {
  refuseIf(whyNotRead(actor));
  const row = await db.record.findUnique({
    where: { digest },
    include: { decisions: { include: { user: { select: { name: true } } }, orderBy: { id: "asc" } } },
  });
  if (!row) throw new Refusal(notFound("no-record", "No record has this digest."));

  const record = JSON.parse(row.document) as SealedRecord;
  return {
    record,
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
