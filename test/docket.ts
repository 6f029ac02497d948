import { execFile, spawn } from "node:child_process";
import { hash } from "node:crypto";
import { once } from "node:events";
import { readFile, rm, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { encode } from "next-auth/jwt";
import { scratchFolder } from "./scratch";

const BIN = resolve("bin/docket.js");
// The developer's own settings must not steer a test into a real database.
export const cleanEnv = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^(DOCKET_|DATABASE_URL)/.test(name)),
);

/** Runs the real command line. */
export function run(args, env = {}) {
  return new Promise((resolve) =>
    execFile(
      process.execPath,
      [BIN, ...args],
      { env: { ...cleanEnv, ...env }, maxBuffer: 2 ** 28 },
      (error, stdout, stderr) => resolve({ code: error?.code ?? 0, stdout, stderr }),
    ),
  );
}

async function output(args, env) {
  const { code, stdout, stderr } = await run(args, env);
  if (code !== 0) throw new Error(`docket ${args.join(" ")}: ${stderr}`);
  return stdout.trim();
}

/** Runs `docket start` on a free port, with its own PostgreSQL. */
export async function startDocket({ folder = scratchFolder(), flags = [], env = {} } = {}) {
  const child = spawn(process.execPath, [BIN, "start", "--port", "0", "--data", folder, ...flags], {
    env: { ...cleanEnv, ...env },
  });
  const exited = once(child, "exit");
  let printed = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (chunk) => (printed += chunk));

  const url = await new Promise((resolve, reject) => {
    createInterface(child.stdout).on("line", (line) => line.includes("ready at") && resolve(line.split(" ").at(-1)));
    exited.then(() => reject(new Error(printed)));
  });

  let admin;
  /** Adds a person over HTTP, or changes their roles. Only the admin who does so costs a `docket user add`. */
  async function person(email, roleList, name) {
    admin ??= output(
      ["user", "add", "fixture@example.com", "--roles", "admin", "--data", folder, "--print-token"],
      env,
    );
    const { api } = clientOf(url, await admin);
    const roles = roleList.split(",");
    const known = (await api("people")).people.find((each) => each.email === email);
    return known ? api(`people/${known.id}`, { roles, active: true }, "PUT") : api("people", { email, name, roles });
  }

  /** The cookie that signing in would set, for someone who has never had a password. It saves two runs of scrypt. */
  async function sessionOf({ id }) {
    const { sessionSecret: secret } = JSON.parse(await readFile(join(folder, "secrets.json"), "utf8"));
    const value = await encode({ token: { sub: id, epoch: 0 }, secret });
    return { name: `docket-${hash("sha256", secret).slice(0, 8)}`, value, url };
  }

  return {
    url,
    folder,
    child,
    exited,
    printed: () => printed,
    person,
    sessionOf,

    async user(email, roles) {
      const { name, value } = await sessionOf(await person(email, roles));
      const response = await fetch(`${url}/api/v1/tokens`, {
        method: "POST",
        headers: { cookie: `${name}=${value}`, origin: url },
        body: JSON.stringify({ name: "Tests" }),
      });
      if (!response.ok) throw new Error(await response.text());
      return clientOf(url, (await response.json()).token);
    },

    async file(name, content) {
      await writeFile(join(folder, name), typeof content === "string" ? content : JSON.stringify(content));
      return join(folder, name);
    },

    async stop() {
      child.kill("SIGINT");
      await exited;
      await rm(folder, { recursive: true });
    },
  };
}

export function clientOf(url, token) {
  const env = { DOCKET_URL: url, DOCKET_TOKEN: token };
  const request = (path, body, method = body ? "POST" : "GET") =>
    fetch(`${url}/api/v1/${path}`, {
      method,
      headers: { authorization: `Bearer ${token}` },
      body: typeof body === "object" ? JSON.stringify(body) : body,
    });
  return {
    token,
    request,
    run: (...args) => run(args, env),
    cli: async (...args) => JSON.parse(await output([...args, "--json"], env)),
    async api(...args) {
      const response = await request(...args);
      if (!response.ok) throw new Error(await response.text());
      return response.json();
    },
  };
}

/** Takes a definition file to `running`, through the command line. */
export async function launch(owner, approver, file) {
  const { experiment } = await owner.cli("apply", file);
  const { digest } = await owner.cli("submit", experiment);
  await approver.cli("approve", experiment, "--digest", digest, "--acknowledge");
  await owner.cli("launch", experiment);
  return experiment;
}

/** Answers the blind queue over HTTP until it has nothing more for this person. */
export async function answerQueue(reviewer, choose, most = Infinity) {
  const seen = [];
  while (seen.length < most) {
    const { items } = await reviewer.api("review/claim", { count: Math.min(20, most - seen.length) });
    if (items.length === 0) break;
    for (const item of items) await reviewer.api("review/verdicts", { id: item.id, choice: choose(item) });
    seen.push(...items);
  }
  return seen;
}
