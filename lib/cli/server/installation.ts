import { mkdir } from "node:fs/promises";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import envPaths from "env-paths";
import pg from "pg";
import { lock } from "proper-lockfile";
import { conflict, Refusal } from "@/lib/contracts/refusal";
import { startCluster } from "@/lib/platform/cluster/cluster";
import { isRoot } from "@/lib/platform/cluster/programs";
import { db, logLostConnection } from "@/lib/platform/database";
import { migrate } from "@/lib/platform/migrate";
import { settings } from "@/lib/platform/settings";
import { loadSecrets } from "./secrets-file";

/** Every chunk of the bundle lies directly in dist/. */
export const PACKAGE_ROOT = fileURLToPath(new URL("..", import.meta.url));

// Advisory locks in the private cluster. PostgreSQL drops them with their process, even after kill -9.
const [IN_USE, SERVED] = [1, 2];

type Opening = { folder: string; url: string; demo: boolean; toServe: boolean };
type Close = () => Promise<void>;

export function dataFolder(given: string | undefined, demo: boolean): string {
  const name = demo ? "docket-demo" : "docket";
  return resolve(given ?? (isRoot ? join("/var/lib", name) : envPaths(name, { suffix: "" }).data));
}

/** Two commands that start together must not both create the secrets, or start and stop the cluster under each other. */
async function exclusively<Result>(folder: string, work: () => Promise<Result>): Promise<Result> {
  const retries = { retries: 3000, factor: 1, minTimeout: 100 };
  const release = await lock(folder, { lockfilePath: join(folder, "starting.lock"), retries, onCompromised: () => {} });
  try {
    return await work();
  } finally {
    await release().catch(() => {});
  }
}

/** The last command to use the private cluster stops it. */
async function usePrivateCluster({ folder, toServe }: Opening, password: string): Promise<Close> {
  const cluster = await startCluster(folder, password);
  const client = new pg.Client(cluster.url).on("error", logLostConnection);
  await client.connect();
  const acquire = async (id: number): Promise<boolean> =>
    (await client.query<{ held: boolean }>("SELECT pg_try_advisory_lock($1, 0) AS held", [id])).rows[0]?.held === true;

  await client.query("SELECT pg_advisory_lock_shared($1, 0)", [IN_USE]);
  if (toServe && !(await acquire(SERVED))) {
    await client.end();
    throw new Refusal(
      conflict("folder-in-use", `Another Docket is serving ${folder}. Stop it, or choose another --data folder.`),
    );
  }
  process.env.DATABASE_URL = cluster.url;

  return () =>
    exclusively(folder, async () => {
      const isLast = await acquire(IN_USE).catch(() => false);
      await client.end();
      if (isLast) await cluster.stop();
    });
}

/** Fills in the settings from the data folder, and leaves the database running and migrated. */
export async function openInstallation(opening: Opening): Promise<Close> {
  const { folder, url, demo, toServe } = opening;
  await mkdir(folder, { recursive: true });

  const releaseCluster = await exclusively(folder, async () => {
    const secrets = await loadSecrets(folder, demo);
    if (toServe && secrets.demo !== demo) {
      const holds = secrets.demo ? "the demo's simulated data" : "real data, which the demo's sign-in must never reach";
      throw new Refusal(conflict("wrong-folder", `${folder} holds ${holds}. Choose another --data folder.`));
    }
    const { env } = process;
    env.DOCKET_DEMO = String(demo);
    env.DOCKET_PUBLIC_URL = (!demo && env.DOCKET_PUBLIC_URL) || url;
    env.DOCKET_SESSION_SECRET = (!demo && env.DOCKET_SESSION_SECRET) || secrets.sessionSecret;
    env.DOCKET_SIGNING_KEY = (!demo && env.DOCKET_SIGNING_KEY) || secrets.signingKey;
    return env.DATABASE_URL && !secrets.demo ? null : usePrivateCluster(opening, secrets.databasePassword);
  });

  const close = async (): Promise<void> => {
    await db.$disconnect();
    await releaseCluster?.();
  };
  try {
    await migrate(settings().DATABASE_URL, join(PACKAGE_ROOT, "prisma", "migrations"));
  } catch (error) {
    await close();
    throw error;
  }
  return close;
}
