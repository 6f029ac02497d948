import { expect } from "@playwright/test";
import { jsonl, pairRows, shadowDefinition } from "../test/definitions";
import { launch, startDocket } from "../test/docket";
import { API_KEY, startModelServer } from "../test/model-server";
import { button, expectAccessible, region, test as base } from "./console";

const test = base.extend({
  docket: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
    async ({}, provide) => {
      const docket = await startDocket({ env: { DOCKET_PRIVATE_NETWORKS: "127.0.0.1/32" } });
      await provide(docket);
      await docket.stop();
    },
    { scope: "worker" },
  ],
});

test("an admin connects a model, it judges a shadow, an approver triages, and an owner reads the judge and tries another", async ({
  docket,
  signedIn,
}) => {
  const model = await startModelServer();
  const page = await signedIn("Judge keeper", "admin,owner,approver");
  const dialog = page.getByRole("dialog");
  await page.goto("/admin");
  await button(page, "Add a connection").click();
  await dialog.getByLabel("Protocol").selectOption("Anthropic");
  const fields = {
    Name: "local",
    Address: model.connection().baseUrl,
    "API key": API_KEY,
    Model: "arbiter",
    Input: "1",
    Output: "10",
  };
  for (const [label, value] of Object.entries(fields)) await dialog.getByLabel(label, { exact: true }).fill(value);
  await button(dialog, "Save").click();
  await expect(region(page, "Model connections")).toContainText("key stored");

  const [owner, approver] = [
    await docket.user("judged-owner@example.com", "owner"),
    await docket.user("judged-approver@example.com", "approver"),
  ];
  const definition = shadowDefinition({
    key: "judged",
    judges: [{ key: "arbiter", connection: "local", model: "arbiter", maxSpendUsd: 1 }],
    checks: [{ key: "third", type: "forbidden", pattern: "New answer 3$", critical: true }],
    review: { source: "imported" },
  });
  const key = await launch(owner, approver, await docket.file("judged.json", definition));
  const pairs = pairRows(8);
  const labels = pairs.map(({ id }, i) => ({
    id,
    reviewer: "script",
    verdict: i < 6 ? "candidate" : "production",
    note: "It is plainer.",
  }));
  await owner.api(`experiments/${key}/imports`, jsonl(pairs));
  await owner.api(`experiments/${key}/imports?as=labels`, jsonl(labels));
  await owner.api(`experiments/${key}/stop`, {});

  await page.goto(`/triage/${key}`);
  await button(page, "Show the pairs").click();
  await expect(region(page, "Pair pair-3: third")).toContainText("It holds “New answer 3”");
  await expectAccessible(page);
  await button(page, "Dismiss").click();
  await dialog.getByLabel("Reason").fill("It is harmless.");
  await button(dialog, "Dismiss").click();
  await expect.poll(async () => (await owner.api(`experiments/${key}`)).state).toBe("analyzed");

  await page.goto("/judges");
  await page.getByRole("link", { name: /arbiter/ }).click();
  await expect(region(page, "Against people")).toContainText("75%");
  model.script = () => ({ text: "Verdict: tie" });
  await button(page, "Try another judge").click();
  await button(dialog, "Start the trial").click();
  await expect(region(page, "Trials").getByRole("row")).toHaveText([/Agreement/, /The trial80%/, /This judge875%/]);
  await expectAccessible(page);

  await page.getByRole("link", { name: "Read the disagreements" }).click();
  await expect(region(page, "Pair pair-7")).toContainText(/It is plainer.*It is the newer/);
  await expectAccessible(page);
  model.stop();
});
