import { existsSync, readFileSync, statSync } from "node:fs";
import { get } from "node:http";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { clusterUrl } from "@/lib/platform/cluster/cluster";
import { clientOf, launch, run, startDocket } from "../docket";

const providers = async ({ url }) => Object.keys(await (await fetch(`${url}/api/auth/providers`)).json());
const isPostgresRunning = ({ folder }) => existsSync(join(folder, "postgres", "postmaster.pid"));

describe("an empty console", () => {
  let docket;
  beforeAll(async () => void (docket = await startDocket()));
  afterAll(() => docket?.stop());

  test("listens on loopback, keeps its secrets private and has no one-click sign-in", async () => {
    expect(docket.url).toMatch(/^http:\/\/127\.0\.0\.1:/);
    expect((await fetch(`${docket.url}/api/health`)).status).toBe(200);
    expect(statSync(join(docket.folder, "secrets.json")).mode & 0o777).toBe(0o600);
    expect(await providers(docket)).toEqual(["password"]);
  });

  test("prints a link that creates the first admin, once", async () => {
    const secret = /\/join\/(\S+)/.exec(docket.printed())[1];
    const join = (email) =>
      fetch(`${docket.url}/api/v1/join`, {
        method: "POST",
        body: JSON.stringify({ secret, email, name: "Admin", password: "a long enough password" }),
      });

    expect((await (await join("first@example.com")).json()).roles).toContain("admin");
    expect((await join("second@example.com")).status).toBe(404);
  });

  test("refuses a second server on its folder or its port, and the demo on its data", async () => {
    const start = async (...flags) => (await run(["start", "--data", docket.folder, ...flags])).stderr;

    expect(await start("--port", "0")).toContain("Another Docket is serving");
    expect(await start("--port", new URL(docket.url).port)).toContain("is in use");
    expect(await start("--port", "0", "--demo")).toContain("holds real data");
    expect((await fetch(`${docket.url}/api/health`)).status).toBe(200);
  });

  test("adopts the PostgreSQL that a killed launcher left, and Ctrl-C stops everything", async () => {
    docket.child.kill("SIGKILL");
    await docket.exited;
    expect(isPostgresRunning(docket)).toBe(true);

    docket = await startDocket({ folder: docket.folder });
    docket.child.kill("SIGINT");
    expect(await docket.exited).toEqual([0, null]);
    expect(docket.printed()).not.toContain("/join/");
    expect(isPostgresRunning(docket)).toBe(false);
  });

  test("adds a user while no server runs, and leaves nothing running", async () => {
    const { stdout } = await run([
      "user",
      "add",
      "late@example.com",
      "--roles",
      "viewer",
      "--data",
      docket.folder,
      "--print-token",
    ]);
    expect(stdout).toMatch(/^dkt_[\w-]{43}\n$/);
    expect(isPostgresRunning(docket)).toBe(false);
  });
});

describe("the demo", () => {
  test("refuses to listen beyond loopback", async () => {
    expect(await run(["start", "--demo", "--host", "0.0.0.0"])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("loopback only"),
    });
  });

  test("offers one-click sign-in, but not under another name or through a proxy", async () => {
    const docket = await startDocket({ flags: ["--demo"] });
    const statusWith = (headers) =>
      new Promise((resolve) =>
        get(`${docket.url}/sign-in`, { headers }, (response) => resolve(response.resume().statusCode)),
      );
    try {
      expect(await providers(docket)).toContain("demo");
      expect(
        await Promise.all([{}, { host: "docket.example" }, { "x-forwarded-for": "127.0.0.2" }].map(statusWith)),
      ).toEqual([200, 403, 403]);
    } finally {
      await docket.stop();
    }
  });
});

test("a second server on the same DATABASE_URL shares its records, and refuses to sign with a key of its own", async () => {
  const first = await startDocket();
  try {
    const owner = await first.user("owner@example.com", "owner");
    const key = await launch(owner, await first.user("approver@example.com", "approver"), "examples/prompt-v2.yaml");
    await owner.cli("stop", key);
    const record = await owner.cli("record", key, "--wait");

    const secrets = JSON.parse(readFileSync(join(first.folder, "secrets.json"), "utf8"));
    const env = { DATABASE_URL: await clusterUrl(first.folder, secrets.databasePassword) };
    const folder = join(first.folder, "second");
    await expect(startDocket({ folder, env })).rejects.toThrow("It was not signed with this key");

    const second = await startDocket({ folder, env: { ...env, DOCKET_SIGNING_KEY: secrets.signingKey } });
    expect(await clientOf(second.url, owner.token).cli("record", key).finally(second.stop)).toEqual(record);
  } finally {
    await first.stop();
  }
});
