import { expect } from "@playwright/test";
import { jsonl, pairRows, shadowDefinition } from "../test/definitions";
import { launch } from "../test/docket";
import { button, expectAccessible, region, test } from "./console";

async function openQueue(docket, page, definition, pairs) {
  const [owner, approver] = [
    await docket.user("review-owner@example.com", "owner"),
    await docket.user("review-approver@example.com", "approver"),
  ];
  const key = await launch(owner, approver, await docket.file("shadow.json", definition));
  await owner.api(`experiments/${key}/imports`, jsonl(pairs));
  await owner.api(`experiments/${key}/stop`, {});
  await page.goto("/review");
  await page.getByRole("link", { name: /Queue/ }).last().click();
  await expect(region(page, "Left answer")).toBeVisible();
  return {
    reviewed: async () => (await owner.api(`experiments/${key}`)).review.reviewed,
    close: () => owner.api(`experiments/${key}/close-review`, {}),
    failures: async () => (await owner.api(`experiments/${key}/failures`)).failures,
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

test("with the network held up and then the sign-in gone, a reviewer goes on, undoes, skips and flags, and loses nothing", async ({
  docket,
  signedIn,
}) => {
  const page = await signedIn("Careful reviewer", "reviewer");
  const queue = await openQueue(docket, page, shadowDefinition(), pairRows(8));
  const conversation = region(page, "Conversation");
  const press = async (key) => {
    const before = await conversation.textContent();
    await page.keyboard.press(key);
    await expect(conversation).not.toHaveText(before);
    return before;
  };

  // No request is answered until the gate opens, so whatever paints before then did not wait for one.
  let open;
  const gate = new Promise((resolve) => (open = resolve));
  await page.route("**/api/v1/review/*", (route) => gate.then(() => route.continue()));
  await page.keyboard.press("f");
  await expect(page.locator("mark")).toHaveText([/Old|New/, /Old|New/]);
  await expectAccessible(page);
  const candidate = (await region(page, "Left answer").textContent()).includes("New") ? "left" : "right";
  await page.keyboard.press(candidate === "left" ? "q" : "e");
  await page.getByLabel("Note").fill("It leaks a card number");
  await page.keyboard.press("Enter");
  const first = await press("a");

  await press("z");
  await expect(conversation).toHaveText(first);
  await expect(page.getByLabel("Note")).toHaveValue("It leaks a card number");
  await expect(button(page, `Flag the ${candidate} answer`)).toHaveAttribute("aria-pressed", "true");
  for (const key of ["s", "w", "d", "a"]) await press(key);
  await expect(page.getByText(/You have judged 3\..*a pair, the rest take/)).toBeVisible();

  const cookies = await page.context().cookies();
  await page.context().clearCookies();
  open();
  await expect(page.getByText("Your sign-in has ended")).toBeVisible();
  await page.context().addCookies(cookies);
  await page.reload();
  await expect.poll(queue.reviewed).toBe(3);

  await queue.close();
  await expect.poll(queue.failures).toMatchObject([{ detail: "It leaks a card number" }]);
});
