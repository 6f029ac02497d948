import { describe, expect, test } from "vitest";
import { db } from "@/lib/platform/database";
import { owner, person, refusal } from "@/test/workspace";
import { issuePasswordLink, redeemLink } from "./access-links";
import { actorOfSession, holderOfToken } from "./actors";
import { ATTEMPTS, changePassword, checkPassword } from "./passwords";
import { addPerson, changeAccess } from "./people";
import { admitThroughSso } from "./single-sign-on";
import { createToken, listTokens, revokeToken } from "./tokens";

const PASSWORD = "a long enough password";
const admin = await person("admin");
const redeem = (link, now) =>
  redeemLink({ secret: link.split("/").at(-1), name: "N", email: "ignored@example.com", password: PASSWORD }, now);
const withPassword = async () => redeem(await issuePasswordLink(admin, (await person("viewer")).id));

test("a link works once, for seven days, for its own person, and until a newer one is issued", async () => {
  const [invited, now] = [await person("viewer"), new Date()];
  const older = await issuePasswordLink(admin, invited.id, now);
  const link = await issuePasswordLink(admin, invited.id, now);

  await expect(redeem(older)).rejects.toMatchObject(refusal("link-expired"));
  await expect(redeem(link, new Date(+now + 7 * 86_400_000))).rejects.toMatchObject(refusal("link-expired"));
  const attempts = await Promise.allSettled([redeem(link), redeem(link)]);
  expect(attempts.map(({ value }) => value?.email).sort()).toEqual([invited.email, undefined]);
});

test("only an admin manages people, and the last admin stays", async () => {
  await expect(addPerson(owner, { email: "x@example.com", roles: ["admin"] })).rejects.toMatchObject(
    refusal("admin-required"),
  );
  await expect(changeAccess(owner, owner.id, { roles: ["admin"], active: true })).rejects.toMatchObject(
    refusal("admin-required"),
  );
  await expect(issuePasswordLink(owner, admin.id)).rejects.toMatchObject(refusal("admin-required"));
  await expect(changeAccess(admin, admin.id, { roles: ["owner"], active: true })).rejects.toMatchObject(
    refusal("last-admin"),
  );
});

test("changing a password needs the old one, and ends every session", async () => {
  const user = await withPassword();
  const { sessionEpoch } = await checkPassword(user.email.toUpperCase(), PASSWORD);

  await expect(changePassword(user, { current: "wrong", password: "another long password" })).rejects.toMatchObject(
    refusal("wrong-password"),
  );
  expect(await actorOfSession(user.id, sessionEpoch)).toEqual(user);
  await changePassword(user, { current: PASSWORD, password: "another long password" });
  expect(await actorOfSession(user.id, sessionEpoch)).toBeNull();
});

test("guesses are throttled, also when they come at once, and an admin's reset lets the person back in", async () => {
  const user = await withPassword();
  const guesses = await Promise.allSettled(
    Array.from({ length: ATTEMPTS + 5 }, () => checkPassword(user.email, "guess")),
  );

  expect(guesses.filter(({ reason }) => reason.reason.code === "wrong-password")).toHaveLength(ATTEMPTS);
  await expect(checkPassword(user.email, PASSWORD)).rejects.toMatchObject(refusal("throttled"));
  await redeem(await issuePasswordLink(admin, user.id));
  expect((await checkPassword(user.email, PASSWORD)).id).toBe(user.id);
});

test("a password reset revokes the person's tokens", async () => {
  const user = await withPassword();
  const { token } = await createToken(user, "personal", "t");
  await redeem(await issuePasswordLink(admin, user.id));
  expect(await holderOfToken(token)).toBeNull();
});

test("deactivation ends every way in at once, and reactivation revives no session, token or link", async () => {
  const user = await withPassword();
  const { sessionEpoch } = await checkPassword(user.email, PASSWORD);
  const [{ token }, link] = [await createToken(user, "personal", "t"), await issuePasswordLink(admin, user.id)];
  await changeAccess(admin, user.id, { roles: user.roles, active: false });
  await expect(checkPassword(user.email, PASSWORD)).rejects.toMatchObject(refusal("wrong-password"));

  for (const active of [false, true]) {
    await changeAccess(admin, user.id, { roles: user.roles, active });
    expect([await actorOfSession(user.id, sessionEpoch), await holderOfToken(token)]).toEqual([null, null]);
    await expect(redeem(link)).rejects.toMatchObject(refusal("link-expired"));
  }
});

test.each(["personal", "ingest"])("a %s token is stored hashed, shows its last use, and is revocable", async (kind) => {
  const now = new Date();
  const { id, token } = await createToken(admin, kind, "CI");

  expect(JSON.stringify([await db.token.findMany(), await db.auditEntry.findMany()])).not.toContain(token.slice(4));
  expect(await holderOfToken(token, now)).toEqual(kind === "ingest" ? { ingestKey: "CI" } : admin);
  expect(await listTokens(admin, kind)).toMatchObject([{ id, lastUsedAt: now }]);
  await expect(revokeToken(owner, kind, id)).rejects.toThrow();
  await revokeToken(admin, kind, id);
  expect(await holderOfToken(token)).toBeNull();
});

describe("single sign-on", () => {
  const admit = (email, domain, claims) =>
    admitThroughSso({ sub: email, email, email_verified: true, ...claims }, domain);

  test("admits the invited with their roles, and a configured domain as viewers", async () => {
    expect(await admit((await person("approver")).email)).toMatchObject({ roles: ["approver"] });
    expect(await admit("New@Team.example", "team.example")).toMatchObject({
      email: "new@team.example",
      roles: ["viewer"],
    });
  });

  test("admits nobody else", async () => {
    const [invited, left, reassigned] = [await person("owner"), await person("owner"), await person("owner")];
    await changeAccess(admin, left.id, { roles: left.roles, active: false });
    await admit(reassigned.email);

    expect([
      await admit("stranger@team.example", undefined),
      await admit("stranger@not-team.example", "team.example"),
      await admit("stranger@sub.team.example", "team.example"),
      await admit("unverified@team.example", "team.example", { email_verified: false }),
      await admit(invited.email, undefined, { email_verified: undefined }),
      await admit(left.email, "example.com"),
      await admit(reassigned.email, "example.com", { sub: "someone else" }),
    ]).toEqual(Array(7).fill(null));
  });
});
