// Installs and builds whatever is missing or out of date. It runs before anything is installed, so it needs Node alone.
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";

process.chdir(join(import.meta.dirname, ".."));

const env = {
  ...process.env,
  NEXT_TELEMETRY_DISABLED: "1",
  CHECKPOINT_DISABLE: "1",
  // Generating the client does not use Prisma's native engine. These keep it from being downloaded.
  PRISMA_SCHEMA_ENGINE_BINARY: process.execPath,
  PRISMA_ENGINES_MIRROR: "http://127.0.0.1:9",
};

/** @param {string[]} paths */
function fingerprintOf(paths) {
  const files = paths
    .flatMap((path) =>
      statSync(path).isDirectory()
        ? readdirSync(path, { recursive: true }).map((name) => join(path, String(name)))
        : path,
    )
    .filter((path) => statSync(path).isFile() && !path.endsWith(".test.ts"));
  const hash = createHash("sha256");
  for (const file of files.sort()) hash.update(file).update(readFileSync(file));
  return hash.digest("hex");
}

/**
 * Runs `command` unless `output` was last made from these very `inputs`.
 * @param {{ doing: string, command: string, inputs: string[], output: string }} step
 */
function ensure({ doing, command, inputs, output }) {
  const stamp = join(output, ".built-from");
  const fingerprint = fingerprintOf(inputs);
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === fingerprint) return;

  console.error(`\n▸ ${doing}`);
  rmSync(stamp, { force: true });
  const { status } = spawnSync(command, { shell: true, env, stdio: ["ignore", process.stderr, process.stderr] });
  if (status !== 0) process.exit(status ?? 1);
  writeFileSync(stamp, fingerprint);
}

const packages = ["package-lock.json"];
const schema = [...packages, "prisma/schema"];

ensure({
  doing: "Installing packages (about a minute)",
  command: "npm ci --include=dev --ignore-scripts --no-audit",
  inputs: packages,
  output: "node_modules",
});
ensure({
  doing: "Generating the database client",
  command: "npx prisma generate --schema prisma/schema",
  inputs: schema,
  output: "prisma/client",
});
ensure({
  doing: "Bundling the command line",
  command: "node scripts/bundle-cli.js",
  inputs: [...schema, "lib", "sdk/src", "scripts/bundle-cli.js"],
  output: "dist",
});
if (!process.argv.includes("--without-console")) {
  const inputs = [...schema, "app", "components", "lib", "sdk/src", "next.config.js"];
  ensure({ doing: "Building the console (about a minute)", command: "npx next build", inputs, output: ".next" });
}
