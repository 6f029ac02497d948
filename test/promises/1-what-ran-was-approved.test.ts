import { describe, expect, test } from "vitest";
import { stringify } from "yaml";
import { db } from "@/lib/platform/database";
import { digestOfText } from "@/lib/platform/digest";
import { approveVersion } from "@/lib/stages/experiments/approve-version";
import { saveDraft } from "@/lib/stages/experiments/save-draft";
import { submitVersion } from "@/lib/stages/experiments/submit-version";
import { launchVersion } from "@/lib/stages/lifecycle/launch-version";
import { abDefinition, shadowDefinition, unitRows } from "../definitions";
import {
  analyse,
  approved,
  approver,
  draft,
  launched,
  owner,
  person,
  recordOf,
  refusal,
  stopped,
  submitted,
  upload,
} from "../workspace";

test("the digest covers every default, and ignores how the definition was written", async () => {
  const definition = abDefinition();
  const terse = await draft(definition);
  const spelt = await saveDraft(owner, { source: `# A comment\n${stringify(terse.definition)}` });

  expect(terse.definition).toMatchObject({ method: 1, plan: { alpha: 0.05, power: 0.8, looks: 1, units: 775 } });
  expect(spelt.digest).toBe(terse.digest);
  expect((await draft({ ...definition, plan: { ...definition.plan, alpha: 0.04 } })).digest).not.toBe(terse.digest);
});

test.each([
  ["rubric", { review: { labels: 60, secondReviewShare: 0, rubric: "Which is shorter?" } }],
  ["judge", { judges: [{ key: "new", source: "imported" }] }],
  ["segments", { segments: [{ attribute: "language", values: ["en"] }] }],
  ["candidate", { candidate: { config: { model: "gamma-3" } } }],
])("changing the %s after approval voids it, and changing it back does not revive it", async (_name, change) => {
  const definition = shadowDefinition();
  const version = await approved(definition);

  expect(await draft({ ...definition, ...change })).toMatchObject({ state: "draft", approverIds: [] });
  await draft(definition);
  expect(await submitVersion(owner, version)).toMatchObject({ digest: version.digest, approverIds: [] });
  await expect(launchVersion(owner, version)).rejects.toMatchObject(refusal("not-approved"));
});

test("an approval given from a page loaded before an edit is refused", async () => {
  const definition = abDefinition();
  const seen = await submitted(definition);
  await submitted({ ...definition, hypothesis: "Something else." });

  await expect(approveVersion(approver, seen, { digest: seen.digest, acknowledge: true })).rejects.toMatchObject(
    refusal("changed-since-read"),
  );
});

test("nobody approves a version they edited, admins included", async () => {
  const everyRole = await person("admin", "owner", "approver");
  const definition = abDefinition();
  await draft(definition, everyRole);
  const version = await submitted({ ...definition, title: "Edited last by someone else" });

  await expect(approveVersion(everyRole, version, { digest: version.digest, acknowledge: true })).rejects.toMatchObject(
    refusal("own-version"),
  );
});

test("after launch a change is a new version, whose data stays apart and whose record names the first", async () => {
  const definition = abDefinition();
  const first = await launched(definition);
  await upload(first, unitRows(100));
  const second = await approved({ ...definition, title: "Second try" });

  expect(second.number).toBe(2);
  await expect(launchVersion(owner, second)).rejects.toMatchObject(refusal("another-running"));
  const firstRecord = await recordOf(await stopped(first));
  await upload(await launchVersion(owner, second), unitRows(40));

  expect(firstRecord).toMatchObject({ definitionDigest: first.digest, units: { control: 100 } });
  expect(await recordOf(await stopped(second))).toMatchObject({
    units: { control: 40 },
    earlierVersions: [{ version: 1, recommendation: firstRecord.recommendation.action }],
  });
});

describe("the database itself", () => {
  const update = (version, data) => db.version.update({ where: { id: version.id }, data });

  test.each([submitted, approved, launched])("refuses another definition once a version is $name", async (reach) => {
    const version = await reach(abDefinition());
    await expect(update(version, { definition: "{}", digest: digestOfText("{}") })).rejects.toThrow(/immutable/);
    await expect(update(version, { solo: true })).rejects.toThrow(/immutable/);
  });

  test("refuses a digest that is not the definition's", async () => {
    await expect(update(await draft(abDefinition()), { definition: "{}" })).rejects.toThrow(/digest_covers_definition/);
  });

  test("refuses to approve or run without a second person's approval", async () => {
    const version = await submitted(abDefinition());
    const { id: versionId, round, digest } = version;
    await db.approval.create({ data: { versionId, round, digest, userId: owner.id, acknowledged: [] } });

    await expect(update(version, { state: "approved" })).rejects.toThrow(/lacks its approvals/);
    await expect(update(version, { state: "running" })).rejects.toThrow(/cannot go from/);
  });

  test("refuses to reopen a launched version or move its dates", async () => {
    const { experiment: key } = await analyse(abDefinition(), unitRows(5));
    const version = await db.version.findFirstOrThrow({ where: { key } });

    await expect(update(version, { state: "draft" })).rejects.toThrow(/cannot go from/);
    await expect(update(version, { launchedAt: new Date(0) })).rejects.toThrow(/immutable/);
    await expect(update(version, { stoppedAt: new Date(0) })).rejects.toThrow(/immutable/);
  });
});
