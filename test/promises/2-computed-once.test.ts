import { generateKeyPairSync } from "node:crypto";
import { expect, test } from "vitest";
import { db } from "@/lib/platform/database";
import { publicKeyOf, whySealIsBroken } from "@/lib/platform/seal";
import { sealRecord } from "@/lib/stages/analysis/seal-record";
import { readVersion } from "@/lib/stages/experiments/read-version";
import { withdrawImport } from "@/lib/stages/ingest/withdraw-import";
import { stopVersion } from "@/lib/stages/lifecycle/stop-version";
import { readRecordDocument } from "@/lib/stages/results/read-record";
import { advanceVersion } from "@/lib/worker/advance-version";
import {
  abDefinition,
  chooseCandidate,
  chooseProduction,
  pairRows,
  shadowDefinition,
  times,
  unitRows,
} from "../definitions";
import { analyse, launched, owner, refusal, review, reviewer, stopped, underReview, upload } from "../workspace";

const withoutIdentity = (view) =>
  JSON.stringify(view).replace(/(ab|shadow)-\d+|sha256:\w+|\d{4}-[\d\-T:.]+Z|"(id|number|revision)":\d+/g, "");

test("before the look, nothing that can be read depends on which arm is winning", async () => {
  const seen = [];
  for (const treatment of [0.1, 0.9]) {
    const version = await launched(abDefinition());
    const result = await upload(version, unitRows(200, { control: 0.5, treatment }));
    await advanceVersion(version.id);
    await expect(readRecordDocument(owner, version)).rejects.toMatchObject(refusal("no-record"));
    seen.push(withoutIdentity([result, await readVersion(owner, version)]));
  }
  expect(seen[0]).toBe(seen[1]);
});

test("during a review, nothing that can be read depends on which side is winning", async () => {
  const seen = [];
  for (const choose of [chooseCandidate, chooseProduction]) {
    const { version, queue } = await underReview(shadowDefinition(), pairRows(80));
    await review(reviewer, queue, choose, 30);
    await advanceVersion(version.id);
    seen.push(withoutIdentity(await readVersion(owner, version)));
  }
  expect(seen[0]).toContain('"reviewed":30');
  expect(seen[0]).toBe(seen[1]);
});

test("workers that race seal one record", async () => {
  const version = await launched(abDefinition());
  await upload(version, unitRows(50));
  await stopVersion(owner, version);
  await Promise.all(times(6, () => sealRecord(version.id)));

  expect(await db.record.count({ where: { versionId: version.id } })).toBe(1);
});

test("late data, a withdrawal and a later analysis leave the stored bytes alone", async () => {
  const version = await launched(abDefinition());
  const { id } = await upload(version, unitRows(50));
  const before = await readRecordDocument(owner, await stopped(version));

  await expect(upload(version, unitRows(60), { append: true })).rejects.toMatchObject(refusal("not-running"));
  await expect(withdrawImport(owner, version, id)).rejects.toMatchObject(refusal("not-running"));
  await expect(db.import.update({ where: { id }, data: { withdrawnAt: new Date() } })).rejects.toThrow(/only while/);
  await sealRecord(version.id, new Date("2030-01-01"));

  expect(await readRecordDocument(owner, version)).toBe(before);
});

test.each([
  "UPDATE record SET action = 'ship'",
  "DELETE FROM record",
  "TRUNCATE record CASCADE",
  "UPDATE audit_entry SET actor = NULL",
  "DELETE FROM audit_entry",
  "TRUNCATE audit_entry",
  "UPDATE outcome SET value = 1",
  "DELETE FROM verdict",
  "DELETE FROM decision",
  "DELETE FROM version",
])("the database refuses: %s", async (statement) => {
  await expect(db.$executeRawUnsafe(statement)).rejects.toThrow(/append-only/);
});

test("records are chained, and a changed number, a moved record or another key breaks the seal", async () => {
  const first = await analyse(abDefinition(), unitRows(50));
  const record = await analyse(abDefinition(), unitRows(50));
  const key = publicKeyOf(process.env.DOCKET_SIGNING_KEY);
  const otherKey = generateKeyPairSync("ed25519").publicKey.export({ type: "spki", format: "pem" });

  expect(record.seal.previous).toBe(first.seal.digest);
  expect(whySealIsBroken(record, key)).toBeNull();
  expect(whySealIsBroken({ ...record, units: { ...record.units, control: 51 } }, key)).toMatch(/changed/);
  expect(whySealIsBroken({ ...record, seal: { ...record.seal, previous: null } }, key)).toMatch(/changed/);
  expect(whySealIsBroken(record, otherKey)).toMatch(/not signed/);
});
