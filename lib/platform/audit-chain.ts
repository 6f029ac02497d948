import { z } from "zod";
import { AuditEntry } from "@/lib/contracts/audit";
import { Seal } from "@/lib/contracts/record";
import { invalid, Refusal } from "@/lib/contracts/refusal";
import { digestOf } from "./digest";
import { whySealIsBroken } from "./seal";

const Line = z.union([
  AuditEntry,
  z.strictObject({ auditLog: z.literal(1), entries: z.int(), exportedAt: z.string(), seal: Seal }),
]);

function broken(why: string): Refusal {
  return new Refusal(invalid("broken-chain", `The audit log is not valid. ${why}`));
}

function parseLine(text: string, after: number): z.infer<typeof Line> {
  try {
    return Line.parse(JSON.parse(text));
  } catch {
    throw broken(`The line after entry ${after} is not an entry.`);
  }
}

/** Checks an exported log: every entry, the chain of records that it mentions, and the signature on its end. */
export async function verifyAuditLog(
  lines: AsyncIterable<string> | Iterable<string>,
  publicKey: string,
): Promise<{ entries: number; records: number }> {
  let last = { number: 0, digest: null as string | null };
  let lastRecord: unknown = null;
  let records = 0;
  let isClosed = false;

  for await (const text of lines) {
    if (!text.trim()) continue;
    if (isClosed) throw broken("Something follows its signed last line.");
    const line = parseLine(text.trim(), last.number);
    if ("seal" in line) {
      const why =
        line.seal.previous === last.digest
          ? whySealIsBroken(line, publicKey)
          : `It does not end with entry ${line.entries}, as it did when signed.`;
      if (why) throw broken(why);
      isClosed = true;
      continue;
    }

    const { digest, ...entry } = line;
    if (digestOf(entry) !== digest) throw broken(`Entry ${entry.number} has been changed.`);
    if (entry.previous !== last.digest)
      throw broken(`Entry ${entry.number} does not follow from entry ${last.number}.`);
    if (entry.type === "record.sealed") {
      if (entry.detail.previous !== lastRecord)
        throw broken(`The record in entry ${entry.number} does not follow the one before.`);
      lastRecord = entry.detail.digest;
      records++;
    }
    last = line;
  }
  if (!isClosed) throw broken("Its signed last line is missing, so it may have been cut short.");
  return { entries: last.number, records };
}
