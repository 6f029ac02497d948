import { expect, test } from "vitest";
import { changeAccess } from "@/lib/accounts/people";
import { db } from "@/lib/platform/database";
import { abDefinition, pairRows, shadowDefinition, unitRows } from "@/test/definitions";
import { analyse, approver, draft, labelledShadow, owner, person, refusal, reviewer } from "@/test/workspace";
import { archiveVersion } from "../lifecycle/archive-version";
import { createShareLink, listShareLinks, readSharedReport, revokeShareLink } from "./share-links";

const NOW = new Date("2027-03-01T12:00:00Z");
const record = await analyse(abDefinition(), unitRows(400));
const { digest } = record.seal;

async function share({ seal }, actor = owner) {
  const link = await createShareLink(actor, seal.digest, { name: "The board", days: 7 }, NOW);
  return { ...link, secret: link.url.split("/").at(-1) };
}
const expectClosed = (secret, now = NOW) =>
  expect(readSharedReport(secret, now)).rejects.toMatchObject(refusal("link-expired"));

test("a link opens its own record until the moment at which it expires", async () => {
  const { id, secret } = await share(record);
  const [lastMoment, expiry] = [new Date("2027-03-08T11:59:59.999Z"), new Date("2027-03-08T12:00:00Z")];

  expect(await readSharedReport(secret, lastMoment)).toMatchObject({ record: { seal: { digest } } });
  expect(await listShareLinks(approver, digest, lastMoment)).toMatchObject([{ id, name: "The board" }]);
  await expectClosed(secret, expiry);
  expect(await listShareLinks(approver, digest, expiry)).toEqual([]);
  for (const guess of [id, digest, secret.slice(0, -1), "", "\0"]) await expectClosed(guess);
});

test("revoking ends one link, both steps are audited, and the secret is stored nowhere", async () => {
  const [revoked, kept] = [await share(record), await share(record)];
  await revokeShareLink(approver, digest, revoked.id);

  await expectClosed(revoked.secret);
  expect((await readSharedReport(kept.secret, NOW)).whySealIsBroken).toBeNull();
  await expect(revokeShareLink(approver, digest, revoked.id)).rejects.toMatchObject(refusal("no-such-link"));
  const entries = await db.auditEntry.findMany({ orderBy: { number: "asc" } });
  expect(entries.filter(({ detail }) => detail.link === revoked.id)).toMatchObject([
    { type: "share.created", actor: owner.email },
    { type: "share.revoked", actor: approver.email },
  ]);
  expect(JSON.stringify([entries, await db.shareLink.findMany()])).not.toContain(kept.secret);
});

test("viewers and reviewers manage no links, and a deactivated person's links stop", async () => {
  const leaver = await person("owner");
  const { id, secret } = await share(record, leaver);
  for (const actor of [reviewer, await person("viewer")]) {
    await expect(share(record, actor)).rejects.toMatchObject(refusal("owner-required"));
    await expect(listShareLinks(actor, digest)).rejects.toMatchObject(refusal("owner-required"));
    await expect(revokeShareLink(actor, digest, id)).rejects.toMatchObject(refusal("owner-required"));
  }
  await changeAccess(null, leaver.id, { roles: ["owner"], active: false });
  await expectClosed(secret);
});

test("a marker in the configurations, the pairs or a forbidden pattern does not come through a link", async () => {
  const shadow = await labelledShadow(
    { candidate: { config: { prompt: "ZEBRA" } }, checks: [{ key: "leak", type: "forbidden", pattern: "ZEBRA" }] },
    pairRows(60, (i) => ({ id: `ZEBRA-${i}`, input: "ZEBRA", candidate: { output: `ZEBRA ${i}` } })),
  );
  const variants = [{ key: "control" }, { key: "treatment", config: { prompt: "ZEBRA" } }];
  for (const marked of [shadow, await analyse(abDefinition({ variants }), unitRows(400))]) {
    const shared = await readSharedReport((await share(marked)).secret, NOW);
    expect(JSON.stringify(marked)).toContain("ZEBRA");
    expect(JSON.stringify(shared)).not.toContain("ZEBRA");
    expect(shared.record.recommendation).toEqual(marked.recommendation);
  }
});

test("links pause while another version has a blind review ahead", async () => {
  const first = await labelledShadow({}, pairRows(60));
  const { secret } = await share(first);
  const next = await draft(shadowDefinition({ key: first.experiment }));

  await expect(readSharedReport(secret, NOW)).rejects.toMatchObject(refusal("review-ahead"));
  await expect(share(first)).rejects.toMatchObject(refusal("review-ahead"));
  await archiveVersion(owner, next);
  expect((await readSharedReport(secret, NOW)).record.version).toBe(1);
});
