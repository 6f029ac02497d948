import { expect, test } from "vitest";
import { changePolicy } from "@/lib/accounts/workspace";
import { abDefinition, unitRows } from "@/test/definitions";
import { analyse, approver, owner, person, refusal } from "@/test/workspace";
import { recordDecision } from "./record-decision";

const decide = (actor, record, action, changes) =>
  recordDecision(actor, record.experiment, { action, digest: record.seal.digest, reason: "Because.", ...changes });
const losing = () => analyse(abDefinition(), unitRows(400, { control: 0.7, treatment: 0.5 }));

test("an approver decides once, naming the record's digest", async () => {
  const record = await analyse(abDefinition(), unitRows(400));

  await expect(decide(owner, record, "ship")).rejects.toMatchObject(refusal("approver-required"));
  await expect(decide(approver, record, "ship", { digest: record.definitionDigest })).rejects.toMatchObject(
    refusal("unknown-record"),
  );
  await expect(decide(approver, record, "ship", { variant: "control" })).rejects.toMatchObject(
    refusal("variant-required"),
  );
  expect(await decide(approver, record, "ship")).toEqual({
    action: "ship",
    variant: "treatment",
    override: false,
    final: true,
  });
  await expect(decide(approver, record, "reject")).rejects.toMatchObject(refusal("already-decided"));
});

test("shipping against the recommendation is an override that needs a second person", async () => {
  const record = await losing();

  expect(await decide(approver, record, "ship")).toMatchObject({ override: true, final: false });
  await expect(decide(approver, record, "ship")).rejects.toMatchObject(refusal("second-person-required"));
  expect(await decide(await person("approver"), record, "ship")).toMatchObject({ override: true, final: true });
});

test("solo mode is frozen into the version, and does not reach back to earlier ones", async () => {
  const strict = await losing();
  await changePolicy(null, { solo: true });
  const solo = await losing();

  expect([strict.solo, solo.solo]).toEqual([false, true]);
  expect(await decide(approver, strict, "ship")).toMatchObject({ final: false });
  expect(await decide(approver, solo, "ship")).toMatchObject({ override: true, final: true });
});
