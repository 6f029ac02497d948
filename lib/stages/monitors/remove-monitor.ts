import type { Actor } from "@/lib/contracts/people";
import { refuseIf } from "@/lib/contracts/refusal";
import { audit } from "@/lib/platform/audit";
import { db } from "@/lib/platform/database";
import { whyLacksRole } from "@/lib/rules/permissions";
import { lockMonitor, refuseUnknownMonitor } from "../lifecycle/find-monitor";

/** Its points and alerts go with it. The events stay, and so do its alerts' entries in the audit log. */
export async function removeMonitor(actor: Actor, key: string): Promise<void> {
  refuseIf(whyLacksRole(actor, "owner"));
  await db.$transaction(async (tx) => {
    if (!(await lockMonitor(tx, key))) refuseUnknownMonitor(key);
    await tx.monitor.delete({ where: { key } });
    await audit(tx, actor, { type: "monitor.removed", name: key });
  });
}
