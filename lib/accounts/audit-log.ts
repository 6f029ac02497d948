import type { AuditEntry, AuditFilter } from "@/lib/contracts/audit";
import type { Actor } from "@/lib/contracts/people";
import { db } from "@/lib/platform/database";
import { seal } from "@/lib/platform/seal";
import { settings } from "@/lib/platform/settings";
import type { Prisma } from "@/prisma/client/client";
import { requireAdmin } from "./people";

const PAGE_SIZE = 50;
const EXPORT_BATCH = 5000;

/** Without comments: they can quote a configuration, and an admin may be a blind reviewer too. */
async function entries(
  query: Pick<Prisma.AuditEntryFindManyArgs, "where" | "orderBy" | "take" | "skip">,
): Promise<AuditEntry[]> {
  const rows = await db.auditEntry.findMany({ ...query, omit: { comment: true } });
  return rows.map((row) => ({ ...row, time: row.time.toISOString(), detail: row.detail as AuditEntry["detail"] }));
}

export async function browseAudit(
  actor: Actor,
  { person, experiment, type, page }: AuditFilter,
): Promise<{ entries: AuditEntry[]; total: number; pages: number }> {
  requireAdmin(actor);
  const where = {
    actor: person?.toLowerCase(),
    type,
    detail: experiment ? { path: ["experiment"], equals: experiment } : undefined,
  };
  const total = await db.auditEntry.count({ where });
  const found = await entries({ where, orderBy: { number: "desc" }, take: PAGE_SIZE, skip: (page - 1) * PAGE_SIZE });
  return { entries: found, total, pages: Math.ceil(total / PAGE_SIZE) };
}

async function* exportLines(now: Date): AsyncGenerator<string> {
  let last: AuditEntry | undefined;
  for (;;) {
    const batch = await entries({
      where: { number: { gt: last?.number ?? 0 } },
      orderBy: { number: "asc" },
      take: EXPORT_BATCH,
    });
    yield batch.map((entry) => `${JSON.stringify(entry)}\n`).join("");
    last = batch.at(-1) ?? last;
    if (batch.length < EXPORT_BATCH) break;
  }
  // A chain with its end cut off, or rebuilt whole, is still a chain. The signed last line rules out both.
  const closing = { auditLog: 1, entries: last?.number ?? 0, exportedAt: now.toISOString() };
  yield `${JSON.stringify(seal(closing, last?.digest ?? null, settings().DOCKET_SIGNING_KEY))}\n`;
}

/** The whole log as JSON Lines, oldest first. */
export function exportAudit(actor: Actor, now: Date = new Date()): AsyncGenerator<string> {
  requireAdmin(actor);
  return exportLines(now);
}
