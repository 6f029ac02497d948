import type { MonitorDefinition } from "@/lib/contracts/monitors";
import { notFound, Refusal } from "@/lib/contracts/refusal";
import { takeLock, type Transaction } from "@/lib/platform/database";
import type { Monitor as Row } from "@/prisma/client/client";

export type Monitor = Omit<Row, "definition"> & { definition: MonitorDefinition };

export function toMonitor(row: Row): Monitor {
  return { ...row, definition: row.definition as MonitorDefinition };
}

export async function findMonitor(tx: Transaction, key: string): Promise<Monitor | null> {
  const row = await tx.monitor.findUnique({ where: { key } });
  return row && toMonitor(row);
}

/** Rounds and changes of one monitor take turns. The lock also covers a key that is not in use yet. */
export async function lockMonitor(tx: Transaction, key: string): Promise<Monitor | null> {
  await takeLock(tx, `monitor:${key}`);
  return findMonitor(tx, key);
}

export function refuseUnknownMonitor(key: string): never {
  throw new Refusal(notFound("no-such-monitor", `There is no monitor ${key}.`));
}
