import { db, type Transaction } from "@/lib/platform/database";
import { queueJob } from "@/lib/platform/jobs";

export const WATCH_MONITOR = "watch_monitor";

export function queueRound(tx: Transaction, key: string): Promise<void> {
  return queueJob(tx, WATCH_MONITOR, { key }, null);
}

export async function queueMonitorRounds(): Promise<void> {
  for (const { key } of await db.monitor.findMany({ select: { key: true } })) await queueRound(db, key);
}
