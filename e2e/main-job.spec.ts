import { readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { chooseCandidate, jsonl, pairRows, shadowDefinition, unitRows, abDefinition } from "../test/definitions";
import { launch } from "../test/docket";
import { button, confirm, expectAccessible, expectState, region, test } from "./console";

test("four people take a shadow from a draft to a decision", async ({ signedIn, docket }) => {
  const owner = await signedIn("The owner", "owner,approver");
  const approver = await signedIn("The approver", "approver");
  const reviewer = await signedIn("The reviewer", "reviewer");
  const stakeholder = await signedIn("The stakeholder", "viewer");
  const definition = shadowDefinition({ title: "Walk-through", judges: [{ key: "judge", source: "imported" }] });

  await test.step("the owner drafts and submits, and cannot approve", async () => {
    await owner.getByRole("link", { name: "New experiment" }).click();
    await region(owner, "Model swap").getByRole("link", { name: "Draft a shadow" }).click();
    await owner.getByRole("tab", { name: "YAML" }).click();
    await owner.getByLabel("Definition").fill(JSON.stringify(definition));
    await button(owner, "Save the draft").click();
    await button(owner, "Submit for approval").click();
    await expect(button(owner, "Approve")).toBeDisabled();
    await expect(button(owner, "Approve")).toHaveAccessibleDescription(/someone else must approve/);
  });

  await test.step("a different person approves, and the owner launches", async () => {
    await approver.reload();
    await region(approver, "Plans to approve").getByRole("link", { name: "Walk-through" }).click();
    await expect(region(approver, "The plan")).toContainText("a random sample of 60 pairs");
    await expectAccessible(approver);
    await button(approver, "Approve").click();
    await expectState(approver, "Approved");
    await owner.reload();
    await button(owner, "Launch").click();
  });

  await test.step("the owner imports, after a bad file, and stops", async () => {
    // People will prefer the candidate on four pairs in five. The judge prefers it on nine in ten.
    const pairs = pairRows(60, (i) => ({
      judgments: [{ judge: "judge", first: "production", verdict: i % 10 ? "candidate" : "production" }],
    }));
    await owner
      .getByLabel("File", { exact: true })
      .setInputFiles(await docket.file("bad.jsonl", `${jsonl(pairs)}{"id":`));
    await button(owner, "Import").click();
    await expect(region(owner, "Data").getByRole("alert")).toContainText("Line 61 is not valid JSON");
    await owner.getByLabel("File", { exact: true }).setInputFiles(await docket.file("pairs.jsonl", jsonl(pairs)));
    await button(owner, "Import").click();
    await expect(owner.getByRole("table", { name: "Imported files" })).toContainText("pairs.jsonl");
    await expectAccessible(owner);
    await confirm(owner, "Stop");
    await expect(owner.getByText("0 of 60 pairs reviewed")).toBeVisible();
  });

  await test.step("the reviewer judges every pair from the keyboard", async () => {
    await reviewer.reload();
    await region(reviewer, "Pairs to review").getByRole("link").last().click();
    for (let judged = 0; judged < 60; judged++) {
      await expect(reviewer.getByText(`You have judged ${judged}.`)).toBeVisible();
      const output = await region(reviewer, "Left answer")
        .getByText(/answer \d+/)
        .innerText();
      const isCandidateLeft = chooseCandidate({ left: { output } }) === "left";
      await reviewer.keyboard.press(isCandidateLeft === (Number(output.split(" ")[2]) % 5 !== 0) ? "a" : "d");
    }
    await expect(reviewer.getByText("This queue is finished")).toBeVisible();
  });

  await test.step("the worker seals the record, and the stakeholder reads it", async () => {
    await expectState(owner, "Analyzed");
    await stakeholder.reload();
    await stakeholder.getByRole("link", { name: "Walk-through" }).click();
    await expect(region(stakeholder, "Recommendation")).toContainText(
      "Ship the candidate: preference for the candidate is 80%",
    );
    await expect(stakeholder.getByRole("row", { name: "judge alone" })).toContainText("90%");
    await expect(
      region(stakeholder, "Preference for the candidate").locator(".recharts-surface .interval"),
    ).toHaveCount(3);
    await expect(region(stakeholder, "Seal")).toContainText("Signature verified");
    await expect(stakeholder.getByRole("main").locator("input, select, textarea")).toHaveCount(0);
    await expectAccessible(stakeholder);
  });

  await test.step("the approver records the decision", async () => {
    await approver.goto("/");
    await region(approver, "Records to decide on").getByRole("link", { name: "Walk-through" }).click();
    await approver.getByLabel("Reason").fill("People clearly prefer it.");
    await button(approver, "Record the decision").click();
    await expect(region(approver, "Decided")).toBeVisible();
    await stakeholder.reload();
    await expect(region(stakeholder, "Decided")).toContainText("People clearly prefer it.");
  });
});

test("an A/B record shows effects, counts and segments, and a sample-ratio mismatch shows no effect", async ({
  signedIn,
  docket,
}) => {
  const [owner, approver] = [
    await docket.user("ab-owner@example.com", "owner"),
    await docket.user("ab-approver@example.com", "approver"),
  ];
  const page = await signedIn("Phone reader", "viewer", { colorScheme: "dark", viewport: { width: 390, height: 800 } });
  const openRecord = async (definition, rows) => {
    const key = await launch(owner, approver, definition);
    await owner.api(`experiments/${key}/imports`, rows);
    await owner.cli("stop", key);
    const { seal } = await owner.cli("record", key, "--wait");
    await page.goto(`/records/${seal.digest.replace("sha256:", "")}`);
  };

  await openRecord("examples/prompt-v2.yaml", readFileSync("examples/prompt-v2.csv", "utf8"));
  await expect(region(page, "Recommendation")).toContainText("Ship treatment");
  await expect(region(page, "Units by arm")).toContainText("Counted by account");
  await expect(region(page, "resolution by language").locator(".recharts-surface .interval")).toHaveCount(3);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
  await expectAccessible(page);

  await openRecord(await docket.file("uneven.json", abDefinition()), jsonl(unitRows(1000).slice(0, 1600)));
  await expect(region(page, "Recommendation")).toContainText("Investigate");
  await expect(region(page, "Quality checks")).toContainText("62.5% / 37.5% of units against a planned 50.0% / 50.0%");
  await expect(page.locator(".recharts-surface")).toHaveCount(0);
});
