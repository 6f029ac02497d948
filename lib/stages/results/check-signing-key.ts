import type { SealedRecord } from "@/lib/contracts/record";
import { conflict, type Reason } from "@/lib/contracts/refusal";
import { db } from "@/lib/platform/database";
import { publicKeyOf, whySealIsBroken } from "@/lib/platform/seal";
import { settings } from "@/lib/platform/settings";

/** A new data folder beside an old database would otherwise start signing with a key of its own, unnoticed. */
export async function whySigningKeyIsWrong(): Promise<Reason | null> {
  const newest = await db.record.findFirst({ orderBy: { id: "desc" } });
  const why =
    newest && whySealIsBroken(JSON.parse(newest.document) as SealedRecord, publicKeyOf(settings().DOCKET_SIGNING_KEY));
  if (!why) return null;
  const fix =
    "Restore the data folder's secrets.json, or set DOCKET_SIGNING_KEY. If the key is lost, add --new-signing-key.";
  return conflict("wrong-signing-key", `This database's newest record does not verify. ${why} ${fix}`);
}
