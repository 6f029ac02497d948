import type { Action } from "@/lib/contracts/record-parts";
import type { VersionLine } from "@/lib/contracts/version";
import { db } from "@/lib/platform/database";
import type { Prisma } from "@/prisma/client/client";

/** Most recently changed first. */
export async function versionLines(where: Prisma.VersionWhereInput, take: number): Promise<VersionLine[]> {
  const decisions = { where: { final: true }, select: { action: true, override: true } };
  const records = {
    where: { final: true },
    select: { digest: true, action: true, summary: true, decisions },
  } as const;
  const rows = await db.version.findMany({
    where,
    take,
    orderBy: [{ updatedAt: "desc" }, { key: "asc" }],
    select: { key: true, number: true, title: true, kind: true, state: true, updatedAt: true, records },
  });
  return rows.map(({ key, number, title, kind, state, updatedAt, records: [record] }) => {
    const decision = record?.decisions[0];
    return {
      experiment: key,
      version: number,
      title,
      kind: kind as VersionLine["kind"],
      state: state as VersionLine["state"],
      updatedAt: updatedAt.toISOString(),
      record: record ? { digest: record.digest, action: record.action as Action, summary: record.summary } : null,
      decision: decision ? { action: decision.action as Action, override: decision.override } : null,
    };
  });
}
