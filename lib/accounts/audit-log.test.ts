import { text } from "node:stream/consumers";
import { expect, test } from "vitest";
import { verifyAuditLog } from "@/lib/platform/audit-chain";
import { db } from "@/lib/platform/database";
import { digestOf } from "@/lib/platform/digest";
import { publicKeyOf } from "@/lib/platform/seal";
import { commentOnVersion } from "@/lib/stages/experiments/comment-on-version";
import { abDefinition, chooseCandidate, pairRows, shadowDefinition, times, unitRows } from "@/test/definitions";
import { analyse, draft, owner, person, recordOf, refusal, review, reviewer, underReview } from "@/test/workspace";
import { browseAudit, exportAudit } from "./audit-log";

const admin = await person("admin");
const exported = async () => (await text(exportAudit(admin))).trim().split("\n");
const verify = (lines) => verifyAuditLog(lines, publicKeyOf(process.env.DOCKET_SIGNING_KEY));

test("each step of an experiment is an entry, and only admins read them", async () => {
  const { version, queue } = await underReview(shadowDefinition(), pairRows(3));
  await commentOnVersion(owner, version, "A secret about the candidate");
  await review(reviewer, queue, chooseCandidate);
  await recordOf(version);
  const { entries } = await browseAudit(admin, { experiment: version.key, page: 1 });

  expect(
    entries
      .map(({ type }) => type)
      .reverse()
      .join(" "),
  ).toBe(
    "version.drafted version.submitted version.approved version.launched import.added version.stopped review.opened version.commented review.closed record.sealed",
  );
  expect(entries[1].detail).toMatchObject({ verdicts: 3 });
  expect((await exported()).join()).not.toContain("secret");
  await expect(browseAudit(owner, { page: 1 })).rejects.toMatchObject(refusal("admin-required"));
});

test("changes made at once form one chain", async () => {
  await Promise.all([
    ...times(15, () => draft(abDefinition())),
    ...times(3, () => analyse(abDefinition(), unitRows(5))),
  ]);
  expect(await verify(await exported())).toEqual({ entries: await db.auditEntry.count(), records: 4 });
});

test("an edited, removed, cut or rebuilt log does not verify", async () => {
  const lines = await exported();
  const { digest, ...last } = JSON.parse(lines.at(-2));
  const forged = { ...last, actor: "someone@example.com" };

  await expect(verify(lines.with(-2, JSON.stringify({ ...forged, digest })))).rejects.toThrow("has been changed");
  await expect(verify(lines.toSpliced(4, 1))).rejects.toThrow("Entry 6 does not follow from entry 4");
  await expect(verify(lines.slice(0, -1))).rejects.toThrow("cut short");
  await expect(verify(lines.toSpliced(-2, 1))).rejects.toThrow("does not end with");
  await expect(verify(lines.with(-2, JSON.stringify({ ...forged, digest: digestOf(forged) })))).rejects.toThrow(
    "does not end with",
  );
});

test("a change whose entry cannot be written does not happen", async () => {
  const definition = abDefinition();
  await db.$executeRaw`ALTER TABLE audit_entry ADD CONSTRAINT broken CHECK (false) NOT VALID`;
  await expect(draft(definition)).rejects.toThrow("broken");
  expect(await db.experiment.findUnique({ where: { key: definition.key } })).toBeNull();
});
