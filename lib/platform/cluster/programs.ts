import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, readdirSync, realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline/promises";
import envPaths from "env-paths";
import which from "which";
import { notFound, Refusal } from "@/lib/contracts/refusal";

const OLDEST_MAJOR = 15;
const PACKAGE_ROOTS = ["/usr/lib/postgresql", "/opt/homebrew/opt", "/usr/local/opt", "/usr"];

export const isRoot = process.getuid?.() === 0;

// PostgreSQL will run as another user when we are root, and that user cannot see into root's home.
const CONDA_PREFIX = isRoot ? "/opt/docket-postgresql" : envPaths("docket-postgresql", { suffix: "" }).data;

function installations(): { folder: string; major: number }[] {
  const onPath = which.sync("initdb", { all: true, nothrow: true }) ?? [];
  const packaged = PACKAGE_ROOTS.filter((root) => existsSync(root)).flatMap((root) =>
    readdirSync(root).map((name) => join(root, name, "bin")),
  );
  return [...onPath.map((program) => dirname(realpathSync(program))), ...packaged, join(CONDA_PREFIX, "bin")]
    .filter((folder) => ["initdb", "pg_ctl", "postgres"].every((program) => existsSync(join(folder, program))))
    .map((folder) => {
      const banner = execFileSync(join(folder, "pg_ctl"), ["--version"], { encoding: "utf8" });
      return { folder, major: Number(/\d+/.exec(banner)?.[0]) };
    })
    .sort((first, second) => second.major - first.major);
}

function installCommand(major: number | undefined): string | undefined {
  const has = (program: string): boolean => which.sync(program, { nothrow: true }) !== null;
  const sudo = isRoot ? "" : "sudo ";
  const apt = `${sudo}apt-get update && ${sudo}apt-get install -y postgresql${major ? `-${major}` : ""}`;
  if (has("apt-get") && isRoot) return apt;
  if (has("brew") && !isRoot) return `brew install postgresql@${major ?? 17}`;
  if (has("micromamba")) {
    return `micromamba create -y -p '${CONDA_PREFIX}' -c conda-forge postgresql${major ? `=${major}` : ""}`;
  }
  return has("apt-get") ? apt : undefined;
}

async function mayRun(command: string): Promise<boolean> {
  if (!process.stdin.isTTY) return !command.startsWith("sudo");
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const answer = await terminal.question(`Docket needs PostgreSQL. Run \`${command}\`? [Y/n] `);
  terminal.close();
  return !/^n/i.test(answer.trim());
}

/** The folder of PostgreSQL's programs, installing them if need be. An existing cluster needs its own major version. */
export async function findPostgres(major: number | undefined): Promise<string> {
  const find = (): string | undefined =>
    installations().find((found) => (major ? found.major === major : found.major >= OLDEST_MAJOR))?.folder;

  let folder = find();
  const command = folder ? undefined : installCommand(major);
  if (command && (await mayRun(command))) {
    spawnSync(command, { shell: true, stdio: ["inherit", process.stderr, process.stderr] });
    folder = find();
  }
  if (folder) return folder;

  const how = command ? `Run: ${command}` : "Install it with your package manager.";
  const wanted = major ?? `${OLDEST_MAJOR} or later`;
  throw new Refusal(notFound("no-postgresql", `Docket needs PostgreSQL ${wanted}, or a DATABASE_URL. ${how}`));
}
