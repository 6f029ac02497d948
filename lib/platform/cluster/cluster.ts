import { execFile, execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { chmod, chown, mkdir, readFile, rename, rm, stat, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import getPort from "get-port";
import { forbidden, Refusal } from "@/lib/contracts/refusal";
import { findPostgres, isRoot } from "./programs";

export type Cluster = { url: string; stop: () => Promise<void> };
type SystemUser = { uid: number; gid: number };

/** PostgreSQL refuses to run as root. */
async function unprivilegedUser(existingData: string): Promise<SystemUser> {
  if (existsSync(existingData)) return stat(existingData).then(({ uid, gid }) => ({ uid, gid }));
  const idOf = (flag: string): number =>
    Number(execFileSync("sh", ["-c", `id ${flag} postgres 2>/dev/null || id ${flag} nobody`]));
  return { uid: idOf("-u"), gid: idOf("-g") };
}

async function run(program: string, args: string[], user: SystemUser | undefined): Promise<void> {
  await promisify(execFile)(program, args, {
    ...user,
    cwd: "/",
    env: { PATH: process.env.PATH, NODE_ENV: "production" },
  });
}

function succeeds(work: Promise<void>): Promise<boolean> {
  return work.then(
    () => true,
    () => false,
  );
}

async function initialise(
  programs: string,
  data: string,
  password: string,
  user: SystemUser | undefined,
): Promise<void> {
  // Built beside its final place, so that an interrupted first start leaves no half cluster.
  const workshop = `${data}.new`;
  const passwordFile = join(workshop, "password");
  await rm(workshop, { recursive: true, force: true });
  await mkdir(workshop, { mode: 0o700 });
  await writeFile(passwordFile, password);
  if (user) await Promise.all([workshop, passwordFile].map((path) => chown(path, user.uid, user.gid)));

  const options = ["-E", "UTF8", "--locale=C", "-U", "docket", "-A", "scram-sha-256", `--pwfile=${passwordFile}`];
  await run(join(programs, "initdb"), ["-D", join(workshop, "data"), ...options], user);
  await rename(join(workshop, "data"), data);
  await rm(workshop, { recursive: true });
}

function dataOf(folder: string): string {
  return join(folder, "postgres");
}

/** The address of the cluster that is running in `folder`. */
export async function clusterUrl(folder: string, password: string): Promise<string> {
  const port = (await readFile(join(dataOf(folder), "postmaster.pid"), "utf8")).split("\n")[3];
  return `postgresql://docket:${password}@127.0.0.1:${port}/postgres`;
}

/** Starts the private cluster in `folder`, creating it first if need be, or adopts one that a killed launcher left. */
export async function startCluster(folder: string, password: string): Promise<Cluster> {
  const data = dataOf(folder);
  const major = existsSync(data) ? parseInt(await readFile(join(data, "PG_VERSION"), "utf8")) : undefined;
  const programs = await findPostgres(major);
  const user = isRoot ? await unprivilegedUser(data) : undefined;
  const control = (...args: string[]): Promise<void> => run(join(programs, "pg_ctl"), [...args, "-D", data], user);

  if (user) {
    await chmod(folder, (await stat(folder)).mode | 0o011);
    if (!(await succeeds(run("test", ["-x", folder], user)))) {
      const why = `PostgreSQL cannot run as root, and no other user can reach ${folder}.`;
      throw new Refusal(forbidden("unreachable-folder", `${why} Choose a --data folder such as /var/lib/docket.`));
    }
  }
  if (!major) await initialise(programs, data, password, user);

  if (!(await succeeds(control("status")))) {
    const logFile = join(data, "server.log");
    const port = await getPort({ host: "127.0.0.1" });
    const options = `-p ${port} -c listen_addresses=127.0.0.1 -c unix_socket_directories='' -c max_wal_size=4GB`;
    if (!(await succeeds(control("start", "--wait", "--timeout=600", "-l", logFile, "-o", options)))) {
      throw new Error(
        `PostgreSQL did not start. The end of ${logFile}:\n${(await readFile(logFile, "utf8")).slice(-1000)}`,
      );
    }
  }
  return { url: await clusterUrl(folder, password), stop: () => control("stop", "--wait", "--mode=fast") };
}
