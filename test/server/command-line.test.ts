import { readFileSync } from "node:fs";
import { Ajv2020 } from "ajv/dist/2020";
import { afterAll, beforeAll, expect, test } from "vitest";
import { parse } from "yaml";
import { abDefinition } from "../definitions";
import { clientOf, launch, run, startDocket } from "../docket";

let docket, owner, approver;
beforeAll(async () => {
  docket = await startDocket();
  owner = await docket.user("owner@example.com", "owner");
  approver = await docket.user("approver@example.com", "approver");
});
afterAll(() => docket?.stop());

test("the example A/B test goes from a file to a verified record and a decision", async () => {
  const key = await launch(owner, approver, "examples/prompt-v2.yaml");
  expect(await owner.cli("import", key, "examples/prompt-v2.csv", "--dry-run")).toMatchObject({ status: "dry_run" });
  expect(await owner.cli("import", key, "examples/prompt-v2.csv")).toMatchObject({ status: "imported" });
  expect(await owner.cli("import", key, "examples/prompt-v2.csv")).toMatchObject({ status: "unchanged" });
  await owner.cli("stop", key);
  const record = await owner.cli("record", key, "--wait");

  expect((await owner.run("record", key)).stdout).toContain("Ship treatment");
  expect(
    await approver.cli("decide", key, "ship", "--digest", record.seal.digest, "--reason", "Clear win"),
  ).toMatchObject({ final: true, override: false });

  const keyFile = await docket.file("key.pem", await (await fetch(`${docket.url}/api/v1/signing-key`)).text());
  expect(await run(["verify", await docket.file("record.json", record), "--key", keyFile])).toMatchObject({ code: 0 });
  const forged = await docket.file("forged.json", { ...record, units: { control: 1, treatment: 1 } });
  expect(await owner.run("verify", forged)).toMatchObject({
    code: 1,
    stdout: "",
    stderr: expect.stringContaining("has changed"),
  });

  // No setting in the address changes a number.
  expect(await owner.api(`experiments/${key}/record?alpha=0.2&from=2020-01-01&segment=en`)).toEqual(record);
  // Waiting is for the newest launched version, never an older one's record.
  await launch(owner, approver, "examples/prompt-v2.yaml");
  const waiting = owner.cli("record", key, "--wait");
  await owner.cli("kill", key);
  expect(await waiting).toMatchObject({ version: 2, killed: true });
});

test("a refusal is a sentence on stderr and a non-zero exit", async () => {
  const misspelt = await docket.file("misspelt.json", JSON.stringify({ ...abDefinition(), segmnets: [] }, null, 2));
  const refusals = {
    'has no field "segmnets". Did you mean "segments"?': await owner.run("apply", misspelt),
    "needs the owner role": await approver.run("apply", "examples/prompt-v2.yaml"),
    "There is no experiment nothing": await owner.run("launch", "nothing"),
    "no such file": await owner.run("import", "prompt-v2", "missing.csv"),
    "unknown or revoked": await clientOf(docket.url, "dkt_wrong").run("stop", "prompt-v2"),
    "Set DOCKET_TOKEN": await run(["stop", "prompt-v2"], { DOCKET_URL: docket.url }),
  };
  for (const [message, result] of Object.entries(refusals)) {
    expect(result).toEqual({ code: 1, stdout: "", stderr: expect.stringContaining(message) });
    expect(result.stderr).not.toContain("    at ");
  }
});

test("the API answers bad requests with problem documents", async () => {
  const answers = [
    [422, await owner.request("experiments", "{not json")],
    [422, await owner.request("experiments/prompt-v2?version=99999999999")],
    [413, await owner.request("experiments", " ".repeat(2 ** 20 + 1))],
    [403, await owner.request("review/claim", {})],
    [401, await fetch(`${docket.url}/api/v1/experiments`)],
  ];
  for (const [status, response] of answers) {
    expect(response.headers.get("content-type")).toBe("application/problem+json");
    expect(await response.json()).toMatchObject({
      status,
      title: expect.any(String),
      detail: expect.any(String),
      code: expect.any(String),
    });
  }
});

test("an admin exports the audit log, and it verifies as a file and in place", async () => {
  const admin = await docket.user("admin@example.com", "admin");
  const { stdout: log } = await admin.run("audit");

  expect(await admin.cli("verify", await docket.file("audit.jsonl", log))).toEqual({
    valid: true,
    entries: log.trim().split("\n").length - 1,
    records: 2,
  });
  expect(await admin.cli("verify")).toMatchObject({ valid: true });
  const forged = await docket.file("forged.jsonl", log.replace("approver@", "someone@"));
  expect(await admin.run("verify", forged)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("has been changed"),
  });
  expect(await owner.run("audit")).toMatchObject({ code: 1, stdout: "" });
});

test("applying a file over someone else's edit says so", async () => {
  const colleague = await docket.user("colleague@example.com", "owner");
  const definition = abDefinition();
  await colleague.cli("apply", await docket.file("theirs.json", definition));
  const { stderr } = await owner.run("apply", await docket.file("mine.json", { ...definition, title: "Mine" }));
  expect(stderr).toContain("replaced an edit by colleague@example.com");
});

test("the published JSON Schema accepts the examples and catalogue metrics, and no misspelt field", async () => {
  const isValid = new Ajv2020({ strict: false, validateFormats: false }).compile(
    await (await fetch(`${docket.url}/api/v1/schema`)).json(),
  );
  const examples = ["prompt-v2", "model-swap"].map((name) => parse(readFileSync(`examples/${name}.yaml`, "utf8")));

  for (const example of [...examples, abDefinition({ metrics: [{ use: "csat", role: "primary", window: null }] })]) {
    expect(isValid(example), JSON.stringify(isValid.errors)).toBe(true);
  }
  expect(isValid({ ...examples[0], segmnets: [] })).toBe(false);
});
