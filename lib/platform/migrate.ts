import { hash, randomUUID } from "node:crypto";
import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { Logger, runMigrations } from "graphile-worker";
import pg from "pg";
import { conflict, Refusal } from "@/lib/contracts/refusal";

// Prisma's own table, so that its tools understand this database. Its CLI needs a download; this runner does not.
const HISTORY = `
  CREATE TABLE IF NOT EXISTS _prisma_migrations (
    id varchar(36) PRIMARY KEY, checksum varchar(64) NOT NULL, finished_at timestamptz,
    migration_name varchar(255) NOT NULL, logs text, rolled_back_at timestamptz,
    started_at timestamptz NOT NULL DEFAULT now(), applied_steps_count integer NOT NULL DEFAULT 0
  )`;

export async function migrate(connectionString: string, folder: string): Promise<void> {
  const client = new pg.Client({ connectionString });
  await client.connect();
  try {
    await client.query("SELECT pg_advisory_lock(hashtextextended('migrate', 0))");
    await client.query(HISTORY);
    const { rows } = await client.query<{ migration_name: string; checksum: string }>("TABLE _prisma_migrations");
    const applied = new Map(rows.map((row) => [row.migration_name, row.checksum]));
    const names = (await readdir(folder)).sort();

    if ([...applied.keys()].some((name) => !names.includes(name))) {
      throw new Refusal(conflict("newer-database", "A newer Docket wrote this database. Upgrade Docket to open it."));
    }
    for (const name of names) {
      // Git may check the file out with either line ending.
      const sql = (await readFile(join(folder, name, "migration.sql"), "utf8")).replaceAll("\r\n", "\n");
      const checksum = hash("sha256", sql);
      if (applied.get(name) === checksum) continue;
      if (applied.has(name)) {
        throw new Refusal(conflict("changed-migration", `Migration ${name} has changed since it was applied.`));
      }
      await client.query("BEGIN");
      await client.query(sql);
      await client.query(
        `INSERT INTO _prisma_migrations (id, checksum, migration_name, finished_at, applied_steps_count)
         VALUES ($1, $2, $3, now(), 1)`,
        [randomUUID(), checksum, name],
      );
      await client.query("COMMIT");
    }
    await runMigrations({ connectionString, logger: new Logger(() => () => {}) });
  } finally {
    await client.end();
  }
}
