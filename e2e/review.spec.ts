import { expect } from "@playwright/test";
import { jsonl, pairRows, shadowDefinition } from "../test/definitions";
import { launch } from "../test/docket";
import { expectAccessible, region, test } from "./console";

async function openQueue(docket, page, definition, pairs) {
  const [owner, approver] = [
    await docket.user("review-owner@example.com", "owner"),
    await docket.user("review-approver@example.com", "approver"),
  ];
  const key = await launch(owner, approver, await docket.file("shadow.json", definition));
  await owner.api(`experiments/${key}/imports`, jsonl(pairs));
  await owner.cli("stop", key);
  await page.goto("/review");
  await page.getByRole("link", { name: /Queue/ }).last().click();
  await expect(region(page, "Left answer")).toBeVisible();
  return {
    reviewed: async () => (await owner.cli("show", key)).review.reviewed,
    close: () => owner.cli("close-review", key),
  };
}

test("no byte that reaches a reviewer's browser names the experiment, and an answer can load nothing", async ({
  docket,
  signedIn,
}) => {
  const page = await signedIn("Watched reviewer", "reviewer");
  const [bodies, requested] = [[], []];
  await page.route("**/*", async (route) => {
    requested.push(route.request().url());
    const response = await route.fetch();
    bodies.push(await response.text());
    await route.fulfill({ response });
  });
  const hostile = `![x](${docket.url}/beacon) <img src="/beacon"> <script>fetch("/beacon")</script> [link](javascript:alert(1))`;
  const definition = shadowDefinition({
    key: "ZEBRA",
    title: "ZEBRA",
    hypothesis: "ZEBRA",
    candidate: { config: { model: "ZEBRA-2" } },
  });
  const queue = await openQueue(
    docket,
    page,
    definition,
    pairRows(3, (i) => ({ id: `ZEBRA-${i}`, candidate: { output: `I am ZEBRA-2. ${hostile}` } })),
  );

  await expect(page.getByText('<script>fetch("/beacon")</script>')).toBeVisible();
  await expect(page.getByRole("main").locator("a, img")).toHaveCount(0);
  await expectAccessible(page);
  await page.goto("/experiments");
  await expect(page.getByText("This page is not open to you")).toBeVisible();

  expect(bodies.join()).toContain("I am [masked]");
  expect(bodies.filter((body) => /zebra/i.test(body))).toEqual([]);
  expect(requested.filter((url) => url.includes("beacon"))).toEqual([]);
  await page.unrouteAll({ behavior: "ignoreErrors" });
  await queue.close();
});

test("typing, a held key and a double click give no stray verdict, and an outage with a reload loses none", async ({
  docket,
  signedIn,
}) => {
  const page = await signedIn("Hasty reviewer", "reviewer");
  const queue = await openQueue(docket, page, shadowDefinition(), pairRows(20));
  const expectJudged = (count) => expect(page.getByText(`You have judged ${count}.`)).toBeVisible();

  await page.keyboard.press("n");
  await page.keyboard.type("sad dax");
  await page.keyboard.press("Enter");
  await page.keyboard.press("?");
  await expect(page.getByRole("dialog", { name: "Keys" })).toBeVisible();
  await page.keyboard.press("a");
  await page.keyboard.press("Escape");
  await expectJudged(0);

  for (let repeat = 0; repeat < 3; repeat++) await page.keyboard.down("a");
  await page.keyboard.up("a");
  await expectJudged(1);
  await page.getByRole("button", { name: "Tie" }).dblclick();
  await expectJudged(2);
  await expect.poll(queue.reviewed).toBe(2);

  await page.route("**/api/v1/review/*", (route) => route.abort());
  for (const count of [3, 4]) {
    await page.keyboard.press("d");
    await expectJudged(count);
  }
  await expect(page.getByText("Your verdicts are kept in this browser")).toBeVisible();
  await page.reload();
  expect(await queue.reviewed()).toBe(2);
  await page.unrouteAll();
  await expect.poll(queue.reviewed).toBe(4);
  await queue.close();
});
