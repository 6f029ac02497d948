import { once } from "node:events";
import { createServer } from "node:http";
import { expect, test } from "@playwright/test";
import Provider from "oidc-provider";
import { startDocket } from "../test/docket";
import { button } from "./console";

let docket, identityServer;

test.beforeAll(async () => {
  identityServer = createServer().listen(0, "127.0.0.1");
  await once(identityServer, "listening");
  const issuer = `http://127.0.0.1:${identityServer.address().port}`;
  docket = await startDocket({
    env: {
      DOCKET_OIDC_ISSUER: issuer,
      DOCKET_OIDC_CLIENT_ID: "docket",
      DOCKET_OIDC_CLIENT_SECRET: "secret",
      DOCKET_OIDC_DOMAIN: "team.example",
    },
  });
  const provider = new Provider(issuer, {
    clients: [
      { client_id: "docket", client_secret: "secret", redirect_uris: [`${docket.url}/api/auth/callback/oidc`] },
    ],
    claims: { email: ["email", "email_verified"], profile: ["name"] },
    findAccount: (_context, email) => ({
      accountId: email,
      claims: () => ({ sub: email, email, email_verified: !email.startsWith("unverified") }),
    }),
  });
  identityServer.on("request", provider.callback());
});

test.afterAll(async () => {
  identityServer?.close();
  await docket?.stop();
});

async function signOn(page, email) {
  // The provider's development pages ask for a web font.
  await page.route(
    ({ hostname }) => hostname !== "127.0.0.1",
    (route) => route.abort(),
  );
  await page.goto(`${docket.url}/account`);
  await button(page, "Continue with single sign-on").click();
  await page.getByPlaceholder("Enter any login").fill(email);
  await page.getByPlaceholder("and password").fill("anything");
  await button(page, "Sign-in").click();
  await button(page, "Continue").click();
}

test("the printed link creates the first admin", async ({ page }) => {
  const link = /http\S+\/join\/\S+/.exec(docket.printed())[0];
  await page.goto(link);
  await page.getByLabel("Email").fill("first@team.example");
  await page.getByLabel("Name").fill("First admin");
  await page.getByLabel("Password").fill("a long enough password");
  await button(page, "Continue").click();
  await expect(page.getByText("Invite your team under Admin")).toBeVisible();
});

test("an invited person signs on with their roles", async ({ page }) => {
  await docket.user("invited@elsewhere.example", "owner,approver");
  await signOn(page, "invited@elsewhere.example");
  await expect(page.getByText("invited@elsewhere.example · owner, approver")).toBeVisible();
});

test("someone from the configured domain signs on as a viewer", async ({ page }) => {
  await signOn(page, "colleague@team.example");
  await expect(page.getByText("colleague@team.example · viewer")).toBeVisible();
});

for (const email of ["stranger@elsewhere.example", "unverified@team.example"]) {
  test(`${email} is turned away`, async ({ page }) => {
    await signOn(page, email);
    await expect(page.getByText("That account has no access here")).toBeVisible();
    expect((await page.request.get(`${docket.url}/api/v1/me`)).status()).toBe(401);
  });
}
