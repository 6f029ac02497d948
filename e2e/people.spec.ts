import { expect } from "@playwright/test";
import { clientOf, run } from "../test/docket";
import { button, confirm, emailOf, expectAccessible, join, PASSWORD, region, test } from "./console";

async function signIn(page, email, password) {
  await page.getByLabel("Email").fill(email);
  await page.getByLabel("Password").fill(password);
  await Promise.all([page.waitForResponse(/callback\/password/), button(page, "Sign in").click()]);
}
const expectSignInPage = (page) => expect(page.getByRole("heading", { name: "Sign in" })).toBeVisible();

test("an admin invites, changes, resets and deactivates a person, and the audit log shows it", async ({
  signedIn,
  newPage,
  docket,
}) => {
  const admin = await signedIn("People admin", "admin");
  const [email, page] = [emailOf("Invited person"), await newPage()];
  const manage = () => button(admin, `Manage ${email}`).click();
  const save = async () => {
    await button(admin, "Save").click();
    await expect(admin.getByRole("dialog")).toBeHidden();
  };

  await admin.goto("/admin");
  await button(admin, "Invite someone").click();
  await admin.getByLabel("Email").fill(email);
  await admin.getByRole("checkbox", { name: /^viewer/ }).check();
  await button(admin, "Create the link").click();
  const link = await admin.getByLabel("One-time link").inputValue();
  await admin.keyboard.press("Escape");
  await expectAccessible(admin);
  await join(page, link, "Invited person");
  await page.goto(link);
  await expect(page.getByText("This link no longer works")).toBeVisible();

  await test.step("a new role holds at once", async () => {
    await page.goto("/new");
    await expect(page.getByText("This needs the owner role")).toBeVisible();
    await manage();
    await admin.getByRole("checkbox", { name: /^owner/ }).check();
    await save();
    await page.reload();
    await expect(page.getByText("What are you changing?")).toBeVisible();
  });

  await test.step("they change their password, and come back to the page that they asked for", async () => {
    await page.goto("/account");
    await page.getByLabel("Current password").fill(PASSWORD);
    await page.getByLabel("New password").fill("a password of their own");
    await button(page, "Change the password").click();
    await expectSignInPage(page);
    await page.goto("/metrics");
    await expectAccessible(page);
    await signIn(page, email, "a password of their own");
    await expect(page).toHaveURL("/metrics");
  });

  await test.step("guessing is throttled, and an admin's reset lets them back in", async () => {
    await button(page, "Sign out").click();
    await expectSignInPage(page);
    for (let guess = 0; guess < 10; guess++) await signIn(page, email, "a wrong guess");
    await signIn(page, email, "a password of their own");
    await expect(page.getByText("Too many attempts")).toBeVisible();
    await manage();
    await button(admin, "New password link").click();
    await join(page, await admin.getByLabel("One-time link").inputValue(), "Invited person");
  });

  await test.step("deactivation ends their session", async () => {
    await admin.getByRole("checkbox", { name: /^Active/ }).uncheck();
    await save();
    await page.reload();
    await expectSignInPage(page);
  });

  await test.step("the audit log can be filtered and exported", async () => {
    await admin.goto("/audit");
    await admin.getByLabel("Person").fill(emailOf("People admin"));
    await admin.getByLabel("Change").selectOption("user.changed");
    await button(admin, "Filter").click();
    await expect(admin.getByRole("list", { name: "Entries" }).getByRole("listitem")).toHaveText([
      /changed a person's access/,
      /changed a person's access/,
    ]);
    await expectAccessible(admin);
    const [download] = await Promise.all([
      admin.waitForEvent("download"),
      admin.getByRole("link", { name: "Export all" }).click(),
    ]);
    expect((await run(["verify", await download.path()], { DOCKET_URL: docket.url })).stdout).toContain(
      "intact and signed",
    );
  });
});

for (const [path, title, listing] of [
  ["/account", "Personal tokens", 200],
  ["/admin", "Ingest keys", 403],
]) {
  test(`${title} are shown once, show their last use, and can be revoked`, async ({ signedIn, docket }) => {
    const page = await signedIn(`Holder of ${title}`, "admin");
    await page.goto(path);
    await page.getByLabel("What is it for?").fill("A pipeline");
    await button(page, "Create").click();
    const client = clientOf(docket.url, await page.getByLabel("New secret").inputValue());
    await expect(region(page, title).getByRole("row", { name: "A pipeline" })).toContainText("Never");

    expect([(await client.request("me")).status, (await client.request("experiments")).status]).toEqual([200, listing]);
    await page.reload();
    expect(await page.content()).not.toContain(client.token);
    await expect(region(page, title).getByRole("row", { name: "A pipeline" })).not.toContainText("Never");
    await confirm(page, "Revoke");
    expect((await client.request("me")).status).toBe(401);
  });
}

test("a cookie is not enough for a request from another site, and signing in leads nowhere else", async ({
  newPage,
  docket,
}) => {
  const invite = ["user", "add", emailOf("Careful person"), "--roles", "viewer", "--data", docket.folder];
  const { stdout: link } = await run(invite, { DOCKET_URL: docket.url });
  const page = await join(await newPage(), link.trim(), "Careful person");
  const createFrom = async (origin) =>
    (await page.request.post("/api/v1/tokens", { data: { name: "x" }, headers: { origin } })).status();
  expect([await createFrom("https://elsewhere.example"), await createFrom(docket.url)]).toEqual([403, 200]);

  await page.goto("/sign-in?next=//elsewhere.example");
  await signIn(page, emailOf("Careful person"), PASSWORD);
  await expect(page).toHaveURL("/");
});
