import { rm } from "node:fs/promises";
import pg from "pg";
import { startCluster } from "../lib/platform/cluster/cluster";
import { migrate } from "../lib/platform/migrate";
import { scratchFolder } from "./scratch";

/** One real PostgreSQL for the run, holding a migrated template that each test file copies. */
export default async function setUp({ provide }) {
  const folder = scratchFolder();
  const cluster = await startCluster(folder, "test");
  const client = new pg.Client(cluster.url);
  await client.connect();
  // Far from UTC, so that code which leans on the server's zone fails.
  await client.query("ALTER ROLE docket SET timezone = 'Pacific/Kiritimati'");
  // Nothing here outlives a crash. Durability is tested in test/server, on clusters with the product's own settings.
  await client.query("ALTER SYSTEM SET fsync = off");
  await client.query("SELECT pg_reload_conf()");
  await client.query("CREATE DATABASE migrated");
  await client.end();
  await migrate(cluster.url.replace(/postgres$/, "migrated"), "prisma/migrations");
  provide("clusterUrl", cluster.url);

  return async () => {
    await cluster.stop();
    await rm(folder, { recursive: true });
  };
}
