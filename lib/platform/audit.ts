import type { AuditEntry, AuditType } from "@/lib/contracts/audit";
import type { Actor } from "@/lib/contracts/people";
import { takeLock, type Transaction } from "./database";
import { digestOf, digestOfText } from "./digest";

type Change = { type: AuditType; version?: { id: string; key: string; number: number }; comment?: string } & Record<
  string,
  unknown
>;

/** Appends to the hash chain. Call it last in a transaction: it holds the chain's lock until commit. */
export async function audit(
  tx: Transaction,
  actor: Actor | null,
  { type, version, comment, ...rest }: Change,
): Promise<void> {
  await takeLock(tx, "audit");
  const last = await tx.auditEntry.findFirst({ orderBy: { number: "desc" }, select: { number: true, digest: true } });
  const entry = {
    number: (last?.number ?? 0) + 1,
    time: new Date().toISOString(),
    actor: actor?.email ?? null,
    type,
    versionId: version?.id ?? null,
    detail: {
      ...(version && { experiment: version.key, version: version.number }),
      ...(comment && { commentDigest: digestOfText(comment) }),
      ...rest,
    },
    previous: last?.digest ?? null,
  } satisfies Omit<AuditEntry, "digest">;
  await tx.auditEntry.create({ data: { ...entry, comment, digest: digestOf(entry) } });
}
