import AxeBuilder from "@axe-core/playwright";
import { test as base, expect } from "@playwright/test";
import { startDocket } from "../test/docket";

export const PASSWORD = "a long enough password";

export const test = base.extend({
  /** One empty console for each worker. */
  docket: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
    async ({}, provide) => {
      const docket = await startDocket();
      await provide(docket);
      await docket.stop();
    },
    { scope: "worker" },
  ],

  /** Opens a browser of its own, and fails the test if a page's script throws. */
  newPage: async ({ browser, docket }, provide) => {
    const [contexts, errors] = [[], []];
    await provide(async (options = {}) => {
      const context = await browser.newContext({ baseURL: docket.url, ...options });
      contexts.push(context.on("weberror", (error) => errors.push(error.error())));
      return context.newPage();
    });
    await Promise.all(contexts.map((context) => context.close()));
    expect(errors).toEqual([]);
  },

  /** A new person, signed in. */
  signedIn: async ({ docket, newPage }, provide) => {
    await provide(async (name, roles, options) => {
      const page = await newPage(options);
      await page.context().addCookies([await docket.sessionOf(await docket.person(emailOf(name), roles, name))]);
      await page.goto("/");
      await expect(page.getByRole("heading", { name: "Home" })).toBeVisible();
      return page;
    });
  },
});

export const emailOf = (name) => `${name.toLowerCase().replaceAll(" ", "-")}@example.com`;

export async function join(page, link, name) {
  await page.goto(link);
  await page.getByLabel("Name").fill(name);
  await page.getByLabel("Password").fill(PASSWORD);
  await page.getByRole("button", { name: "Continue" }).click();
  await expect(page.getByRole("heading", { name: "Home" })).toBeVisible();
  return page;
}

export const button = (scope, name) => scope.getByRole("button", { name, exact: true });
export const region = (page, name) => page.getByRole("region", { name, exact: true });

/** For the buttons that ask before they act. */
export async function confirm(page, name) {
  await button(page, name).click();
  await button(page.getByRole("dialog"), name).click();
  await expect(page.getByRole("dialog")).toBeHidden();
}

export function expectState(page, state) {
  return expect(page.getByRole("list", { name: "Lifecycle" }).locator("[aria-current]")).toHaveText(state);
}

export async function expectAccessible(page) {
  const { violations } = await new AxeBuilder({ page }).analyze();
  expect(violations.map(({ id, nodes }) => `${id}: ${nodes.map(({ html }) => html.slice(0, 200)).join(" ")}`)).toEqual(
    [],
  );
}
