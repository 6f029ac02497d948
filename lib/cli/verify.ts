import { createReadStream } from "node:fs";
import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { z } from "zod";
import { Seal } from "@/lib/contracts/record";
import { plural } from "@/lib/contracts/wording";
import { verifyAuditLog } from "@/lib/platform/audit-chain";
import { isEd25519, whySealIsBroken } from "@/lib/platform/seal";
import { CommandFailure, readTextFile, requestStream } from "./client";

// Only the seal's shape matters here: the digest covers everything else, whatever its format.
const Sealed = z.looseObject({ seal: Seal });

type Verified = { valid: true; message: string } & Record<string, unknown>;

async function verifyRecord(file: string, publicKey: string): Promise<Verified> {
  const json = await readTextFile(file);
  let record: z.infer<typeof Sealed>;
  try {
    record = Sealed.parse(JSON.parse(json));
  } catch {
    throw new CommandFailure(
      `${file} is neither a sealed record (docket record KEY --json) nor an audit log (docket audit).`,
    );
  }
  const why = whySealIsBroken(record, publicKey);
  if (why) throw new CommandFailure(`${file} is not valid. ${why}`);
  return { valid: true, digest: record.seal.digest, message: `The record is intact and signed: ${record.seal.digest}` };
}

async function verifyLog(input: Readable, publicKey: string): Promise<Verified> {
  const { entries, records } = await verifyAuditLog(createInterface({ input }), publicKey);
  const message = `The audit log is intact and signed: ${plural(entries, "entry", "entries")}, and a chain of ${plural(records, "record")}.`;
  return { valid: true, entries, records, message };
}

/** Without a file, checks the server's own audit log. */
export async function verify(file: string | undefined, keyFile: string | undefined): Promise<Verified> {
  const publicKey = keyFile ? await readTextFile(keyFile) : await text(await requestStream("signing-key"));
  if (!isEd25519(publicKey)) throw new CommandFailure("The key must be an Ed25519 public key in PEM form.");
  if (!file) return verifyLog(await requestStream("audit"), publicKey);

  const isLog = /^\s*\{"(number|auditLog)":/.test(await text(createReadStream(file, { end: 64 })));
  return isLog ? verifyLog(createReadStream(file), publicKey) : verifyRecord(file, publicKey);
}
