import { readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { abDefinition, jsonl, unitRows } from "../test/definitions";
import { launch } from "../test/docket";
import { button, expectAccessible, region, test } from "./console";

test("a decision is listed, exported, shared with an outsider's phone, printed and withdrawn from them", async ({
  docket,
  signedIn,
  newPage,
}) => {
  const [owner, approver] = [
    await docket.user("ab-owner@example.com", "owner"),
    await docket.user("ab-approver@example.com", "approver"),
  ];
  const definition = abDefinition({
    key: "routed",
    title: "Good in English only",
    variants: [{ key: "control" }, { key: "treatment", config: { prompt: "ZEBRA" } }],
    segments: [{ attribute: "language", values: ["en", "ja"], routable: true }],
  });
  const inLanguage = (language, size, rates) =>
    unitRows(size, rates, (i, variant) => ({ language, unit: `${language}-${variant}-${i}` }));
  const rows = [...inLanguage("en", 900), ...inLanguage("ja", 200, { control: 0.7, treatment: 0.4 })];
  const key = await launch(owner, approver, await docket.file("routed.json", definition));
  await owner.api(`experiments/${key}/imports`, jsonl(rows));
  await owner.cli("stop", key);
  const record = await owner.cli("record", key, "--wait");
  await approver.api(`experiments/${key}/decide`, {
    action: "ship",
    digest: record.seal.digest,
    reason: "Not in Japan.",
  });
  const page = await signedIn("Sharer", "owner");

  await test.step("the list leads to the record, which opens with what was decided, why and how sure", async () => {
    await page.goto("/decisions?q=japan");
    await expectAccessible(page);
    await page.getByRole("link", { name: "Good in English only" }).click();
    await expect(region(page, "Decided")).toContainText(/Ship treatment, with exceptions.*Not in Japan/);
    await expect(region(page, "Recommendation")).toContainText(/How sure95% confident.*rolloutlanguage = ja/);
    await expect(region(page, "The approved plan")).toContainText("ZEBRA");
    await expect(region(page, "Seal").getByRole("link")).toHaveText(page.url());
  });

  await test.step("the downloads are the sealed record and the command line's CSV", async () => {
    const download = async (name) => {
      const [file] = await Promise.all([page.waitForEvent("download"), page.getByRole("link", { name }).click()]);
      return readFileSync(await file.path(), "utf8");
    };
    expect(JSON.parse(await download("JSON"))).toEqual(record);
    const csv = await download("CSV");
    expect(csv).toContain("resolved,primary,treatment,language,ja,false,estimated,200,200,0.7,0.4");
    expect((await owner.run("record", key, "--csv")).stdout).toBe(csv);
  });

  await button(page, "Share").click();
  await page.getByLabel("Who is it for?").fill("The board");
  await button(page, "Create the link").click();
  const outsider = await newPage({ viewport: { width: 360, height: 740 } });
  const response = await outsider.goto(await page.getByLabel("Share link").inputValue());

  await test.step("an outsider reads it on a phone, without the configurations or any control", async () => {
    await expect(region(outsider, "Decided")).toContainText("Not in Japan.");
    await expect(outsider.locator(".recharts-surface .interval")).toHaveCount(3);
    expect(await response.text()).not.toContain("ZEBRA");
    expect(response.headers()["cache-control"]).toContain("no-store");
    await expect(outsider.getByRole("main").locator("button, input, [download]")).toHaveCount(0);
    const scrollers = await outsider
      .locator("html, [role=group]")
      .evaluateAll((all) => all.filter((each) => each.scrollWidth > each.clientWidth).map((each) => each.ariaLabel));
    expect(scrollers).toEqual([]);
    await expectAccessible(outsider);
  });

  await test.step("revoking the link closes it", async () => {
    await button(page, "Revoke").click();
    await expect(page.getByLabel("Share link")).toBeHidden();
    await outsider.reload();
    await expect(outsider.getByText("It has expired or was revoked")).toBeVisible();
  });

  await test.step("on paper there are no controls, and the address leads back", async () => {
    await page.keyboard.press("Escape");
    await page.emulateMedia({ media: "print" });
    await expect(page.getByRole("button")).toHaveCount(0);
    expect(await page.getByText("Every unit saw one arm").evaluate((folded) => folded.checkVisibility())).toBe(true);
    await expect(page.getByText(page.url())).toBeVisible();
  });
});
