import { PrismaPg } from "@prisma/adapter-pg";
import type { PoolConfig } from "pg";
import { type Prisma, PrismaClient } from "@/prisma/client/client";
import { log } from "./log";
import { settings } from "./settings";

export type Transaction = Prisma.TransactionClient;

export const connection: PoolConfig = {
  // Read on first use, since the private cluster's port is not known until it has started.
  get connectionString(): string {
    return settings().DATABASE_URL;
  },
  // Prisma's adapter shifts timestamps in any other zone. A 2xx promises that the commit is on disk.
  options: "-c timezone=UTC -c synchronous_commit=on -c jit=off",
  max: 20,
  connectionTimeoutMillis: 15_000,
};

export function logLostConnection(err: Error): void {
  log.warn({ err }, "A database connection was lost");
}

// The pages, the routes and the worker are bundled apart, and should share one pool.
const shared = globalThis as { docketDatabase?: PrismaClient };

export const db = (shared.docketDatabase ??= new PrismaClient({
  adapter: new PrismaPg(connection, { onPoolError: logLostConnection, onConnectionError: logLostConnection }),
  transactionOptions: { maxWait: 15_000, timeout: 60_000 },
}));

/** For transactions whose length grows with the data. */
export const LONG_WORK = { timeout: 6 * 3_600_000 };

/** Makes transactions that name the same lock take turns. */
export async function takeLock(tx: Transaction, name: string): Promise<void> {
  await tx.$executeRaw`SELECT pg_advisory_xact_lock(hashtextextended(${name}, 0))`;
}

/** Inserts many rows in one statement. Their fields are named as the table's columns. */
export async function insertRows(tx: Transaction, table: string, rows: object[]): Promise<void> {
  if (!rows[0]) return;
  const columns = Object.keys(rows[0]).join(", ");
  await tx.$executeRawUnsafe(
    `INSERT INTO ${table} (${columns}) SELECT ${columns} FROM json_populate_recordset(NULL::${table}, $1::json)`,
    JSON.stringify(rows),
  );
}

export function* inBatches<Item>(items: Item[], size: number): Generator<Item[]> {
  for (let start = 0; start < items.length; start += size) yield items.slice(start, start + size);
}
