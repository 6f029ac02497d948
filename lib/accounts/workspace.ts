import type { Policy } from "@/lib/contracts/people";
import { audit } from "@/lib/platform/audit";
import { db, takeLock } from "@/lib/platform/database";
import { type Administrator, requireAdmin } from "./people";

const POLICY = { solo: true, approvalsRequired: true } as const;

export function readPolicy(): Promise<Policy> {
  return db.workspace.findFirstOrThrow({ select: POLICY });
}

/** Applies to versions submitted from now on. */
export async function changePolicy(actor: Administrator, changes: Partial<Policy>): Promise<Policy> {
  requireAdmin(actor);
  return db.$transaction(async (tx) => {
    await takeLock(tx, "workspace");
    const before = await tx.workspace.findFirstOrThrow({ select: POLICY });
    const after = await tx.workspace.update({ where: { id: true }, data: changes, select: POLICY });
    if (JSON.stringify(before) !== JSON.stringify(after))
      await audit(tx, actor, { type: "workspace.changed", ...after });
    return after;
  });
}
