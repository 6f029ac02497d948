import { expect } from "@playwright/test";
import { abDefinition, jsonl, unitRows } from "../test/definitions";
import { launch } from "../test/docket";
import { button, confirm, expectAccessible, expectState, region, test } from "./console";

const group = (page, name) => page.getByRole("group", { name, exact: true });
const tab = (page, name) => page.getByRole("tab", { name }).click();
const expectSaved = (page) => expect(page.getByText("All changes are saved.")).toBeVisible();

test("an owner reaches a sound A/B plan from a template, in the form and as YAML", async ({ signedIn }) => {
  const page = await signedIn("Form owner", "owner");
  await page.goto("/new");
  await expectAccessible(page);
  await region(page, "Prompt change").getByRole("link", { name: "Draft an A/B test" }).click();
  await expect(region(page, "Checks")).toContainText("The plan is sound.");
  await expect(region(page, "Planner")).toContainText("8,258");
  await expectAccessible(page);

  await test.step("the planner follows the form", async () => {
    await page.getByLabel("Minimum effect (points)").fill("2");
    await page.getByLabel("New units a day").fill("1000");
    await expect(region(page, "Planner")).toContainText("Units18,671Until the record22 days");
    await expect(region(page, "Planner").locator(".recharts-line")).toHaveCount(3);
  });

  await test.step("errors stand beside their fields", async () => {
    await page.getByLabel("Title").fill("");
    await expect(page.getByLabel("Title")).toHaveAccessibleDescription("This is required.");
    await page.getByLabel("Title").fill("Made in the form");

    await page.getByLabel("Add a metric").selectOption("CSAT");
    await group(page, "CSAT").getByLabel("Role").selectOption("guardrail");
    await expect(group(page, "CSAT").getByLabel("Margin")).toHaveAccessibleDescription(/has nothing to pass/);
    await group(page, "CSAT").getByLabel("Margin").pressSequentially("0.15");
    await group(page, "CSAT").getByText("What it measures").click();
    await group(page, "CSAT").getByLabel("Aggregated by").fill("message");
    await expect(group(page, "CSAT").getByLabel("Aggregated by")).toHaveAccessibleDescription(/falsely narrow/);
    await group(page, "CSAT").getByLabel("Aggregated by").fill("");

    await button(page, "Add segment").click();
    await group(page, "Segment 1").getByLabel("Attribute").fill("language");
    await group(page, "Segment 1").getByLabel("Values").pressSequentially("en, de");
    await expect(region(page, "Checks")).toContainText("the power for CSAT is unknown");
    await group(page, "CSAT").getByLabel("Standard deviation").fill("1");
    await expect(region(page, "Checks")).toContainText("The plan is sound.");
  });

  await test.step("the YAML is the same draft", async () => {
    await tab(page, "YAML");
    const source = await page.getByLabel("Definition").inputValue();
    expect(source).toContain("{ use: csat, role: guardrail, margin: 0.15, sd: 1 }");
    await page
      .getByLabel("Definition")
      .fill(source.replace("unit: account", "unit: user # by hand").replace("key: prompt-change", "key: from-form"));
    await tab(page, "Form");
    await expect(page.getByLabel("Unit", { exact: true })).toHaveValue("user");
    await button(page, "Save the draft").click();
    await expect(region(page, "The plan")).toContainText("CSAT must not fall by more than 0.15");
    await expect(region(page, "The plan")).toContainText("By language (en, de)");
  });

  await test.step("a clone starts from it", async () => {
    await page.getByRole("link", { name: "Clone" }).click();
    await expect(region(page, "The question").getByLabel("Key")).toHaveValue("from-form-copy");
    await button(page, "Save the draft").click();
    await expect(page.getByText("from-form-copy · version 1")).toBeVisible();
  });
});

test("the shadow form plans pairs, labels and hours", async ({ signedIn }) => {
  const page = await signedIn("Shadow owner", "owner", { viewport: { width: 390, height: 800 } });
  await page.goto("/new?template=retrieval-change&kind=shadow");
  await page.getByLabel("Pairs to label").fill("100");
  await group(page, "Candidate").getByLabel("New setting").fill("prompt");
  await button(group(page, "Candidate"), "Add").click();

  await expect(region(page, "Planner")).toContainText("Reviewer hours2.1");
  await expect(region(page, "Checks")).toContainText("takes about 233 labels");
  await expect(region(page, "Checks")).toContainText("changes prompt and retrieval at once");
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
  await expectAccessible(page);
});

test("a draft saves itself, keeps half-written text, and two editors never overwrite each other silently", async ({
  signedIn,
  docket,
}) => {
  const client = await docket.user("drafter@example.com", "owner");
  const { experiment: key } = await client.cli("apply", await docket.file("shared.json", abDefinition()));
  const stored = async () => (await client.api(`experiments/${key}`)).definition;
  const [first, second] = [await signedIn("First editor", "owner"), await signedIn("Second editor", "owner")];
  for (const page of [first, second]) await page.goto(`/experiments/${key}/edit`);

  await first.getByLabel("Title").fill("The first title");
  await expect.poll(stored).toMatchObject({ title: "The first title" });
  await second.getByLabel("Title").fill("The second title");
  await expect(region(second, "Two edits at once")).toContainText("First editor changed");
  await expect(region(second, "Two edits at once").locator("del")).toContainText("The first title");
  expect(await stored()).toMatchObject({ title: "The first title" });
  await button(second, "Keep mine, replacing theirs").click();
  await expect.poll(stored).toMatchObject({ title: "The second title" });

  await first.getByLabel("Hypothesis").fill("Something else.");
  await button(first, "Take theirs").click();
  await expect(first.getByLabel("Title")).toHaveValue("The second title");
  await expectSaved(first);

  await button(first, "Add segment").click();
  await group(first, "Segment 1").getByLabel("Attribute").fill("half-written");
  await first.reload();
  await button(first, "Add eligibility rule").click();
  await first.reload();
  await button(first, "Discard them").click();
  await button(first, "Restore them").click();
  await group(first, "Segment 1").getByLabel("Values").fill("now-whole");
  await expect.poll(stored).toMatchObject({ segments: [{ attribute: "half-written", values: ["now-whole"] }] });
});

test("the catalogue takes a team's own metric, and a draft uses it", async ({ signedIn }) => {
  const page = await signedIn("Metric owner", "owner");
  await page.goto("/metrics");
  await button(page, "Add a metric").click();
  await page.getByLabel("Key").fill("refunds");
  await page.getByLabel("Name").fill("Refund rate");
  await button(page, "Save the metric").click();
  await expect(page.getByLabel("Event (numerator)")).toHaveAccessibleDescription("This is required.");
  await page.getByLabel("Event (numerator)").fill("refunded");
  await button(page, "Add exclusion").click();
  await page.getByLabel("Attribute", { exact: true }).fill("plan");
  await page.getByLabel("Is one of").fill("staff");
  await button(page, "Save the metric").click();
  await expect(page.getByRole("listitem").filter({ hasText: "Refund rate" })).toContainText(
    "except where plan is staff",
  );
  await expectAccessible(page);

  await page.goto("/new?template=tool-change&kind=ab");
  await page.getByLabel("Add a metric").selectOption("Refund rate");
  await button(page, "Save the draft").click();
  await expect(region(page, "The plan")).toContainText("Refund rate decides nothing");
});

test("an inconclusive record offers follow-ups, past figures and an override that needs two people", async ({
  signedIn,
  docket,
}) => {
  const [client, signer] = [
    await docket.user("drafter@example.com", "owner"),
    await docket.user("signer@example.com", "approver"),
  ];
  const definition = abDefinition({
    unit: "team",
    segments: [{ attribute: "tier", values: ["free", "pro"], exploratory: true }],
  });
  const key = await launch(client, signer, await docket.file("open.json", definition));
  await client.api(
    `experiments/${key}/imports`,
    jsonl(unitRows(400, { control: 0.4, treatment: 0.45 }, (i) => ({ tier: i % 2 ? "free" : "pro" }))),
  );
  await client.cli("stop", key);
  const recordPage = `/records/${(await client.cli("record", key, "--wait")).seal.digest.slice(7)}`;
  const [page, second] = [await signedIn("Follower", "owner,approver"), await signedIn("Second opinion", "approver")];

  await page.goto(recordPage);
  await page.getByRole("link", { name: "Test tier = pro alone" }).click();
  await expect(group(page, "Eligibility rule 1").getByLabel("Is one of")).toHaveValue("pro");

  await page.goto(recordPage);
  await page.getByRole("link", { name: "Draft a larger version" }).click();
  await expect(page.getByLabel("Units", { exact: true })).toHaveValue("1600");
  await page.getByLabel("Baseline (%)").fill("70");
  await page.getByRole("button", { name: /^Use: resolved was 40%/ }).click();
  await expect(page.getByLabel("Baseline (%)")).toHaveValue("40");
  await button(page, "Save the draft").click();
  await expect(region(page, "What changed")).toContainText("Since version 1");
  await confirm(page, "Archive");
  await expect(page.getByText("archived without a record")).toBeVisible();
  await page.getByRole("link", { name: "Version 1" }).click();
  await expectState(page, "Analyzed");

  for (const [person, outcome] of [
    [page, "Awaiting a decision"],
    [second, "Decided"],
  ]) {
    await person.goto(recordPage);
    await person.getByLabel("Decision", { exact: true }).selectOption("Ship treatment");
    await expect(person.getByText("Two approvers must each choose it.")).toBeVisible();
    await person.getByLabel("Reason").fill("A contract requires it.");
    await button(person, "Record the decision").click();
    await expect(region(person, outcome)).toContainText("(override)");
  }
  await second.goto(`/experiments?q=${key}`);
  await expect(second.getByText("Decided: ship (override)")).toBeVisible();
});

test("the list keeps its search, filters and page in the address", async ({ signedIn, docket }) => {
  const client = await docket.user("drafter@example.com", "owner");
  for (let index = 0; index < 26; index++)
    await client.api("experiments", { source: JSON.stringify(abDefinition({ title: `Findable ${index}` })) });
  const page = await signedIn("List reader", "viewer");
  await page.goto("/experiments");
  await page.getByLabel("Search").fill("findable");
  await page.getByLabel("State").selectOption("Draft");
  await button(page, "Filter").click();
  await expect(page.getByText("26 matches")).toBeVisible();
  await expectAccessible(page);
  await page.getByRole("link", { name: "Next" }).click();

  await expect(page).toHaveURL(/q=findable&state=draft&page=2/);
  await page.reload();
  await expect(page.getByRole("link", { name: /Findable/ })).toHaveText([/Findable 0/]);
});

test("the editor keeps text as text, reopens what was saved, and voids no approval unasked", async ({
  signedIn,
  docket,
}) => {
  const client = await docket.user("drafter@example.com", "owner");
  const variants = [{ key: "control", config: { model: "4.1" } }, { key: "treatment" }];
  const { experiment: key } = await client.cli("apply", await docket.file("careful.json", abDefinition({ variants })));
  const stored = () => client.api(`experiments/${key}`);
  const page = await signedIn("Careful editor", "owner");
  await page.goto(`/experiments/${key}/edit`);

  await page.getByLabel("model", { exact: true }).fill("4.2");
  await expect.poll(async () => (await stored()).definition.variants[0].config).toEqual({ model: "4.2" });
  await button(page, "Done").click();
  await expectState(page, "Draft");
  await page.goBack();
  await expect(page.getByLabel("model", { exact: true })).toHaveValue("4.2");

  await client.cli("submit", key);
  await page.route("**/api/v1/preview", (route) => route.abort());
  await page.getByLabel("Title").fill("Too late");
  await button(page, "Done").click();
  await expect(page.getByText("This is no longer a draft")).toBeVisible();
  expect((await stored()).state).toBe("in_review");
  await button(page, "Done").click();
  await expectState(page, "Draft");
});
