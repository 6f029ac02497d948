import { z } from "zod";
import { Seal } from "@/lib/contracts/record";
import { whySealIsBroken } from "@/lib/platform/seal";
import { CommandFailure, readTextFile, requestText } from "./client";

// Only the seal's shape matters here: the digest covers everything else, whatever its format.
const Sealed = z.looseObject({ seal: Seal });

export async function verifyFile(
  file: string,
  keyFile: string | undefined,
): Promise<{ valid: true; digest: string; message: string }> {
  const text = await readTextFile(file);
  const publicKey = keyFile ? await readTextFile(keyFile) : await requestText("signing-key");
  if (!publicKey.includes("BEGIN PUBLIC KEY")) throw new CommandFailure("The key must be a public key in PEM form.");

  let record: z.infer<typeof Sealed>;
  try {
    record = Sealed.parse(JSON.parse(text));
  } catch {
    throw new CommandFailure(`${file} is not a sealed record. Export one with: docket record KEY --json`);
  }
  const why = whySealIsBroken(record, publicKey);
  if (why) throw new CommandFailure(`${file} is not valid. ${why}`);
  return { valid: true, digest: record.seal.digest, message: `The record is intact and signed: ${record.seal.digest}` };
}
