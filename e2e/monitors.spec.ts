import { expect } from "@playwright/test";
import { button, confirm, expectAccessible, region, test } from "./console";

test("an owner adds a monitor, finds its alert on the home page, and removes it", async ({ signedIn, docket }) => {
  const page = await signedIn("The monitor owner", "owner");
  const application = await docket.user("monitor-application@example.com", "owner");
  // The last hour and this one, so that the last to have ended is breached whenever the hour turns.
  const events = [Date.now() - 3_600_000, Date.now()].flatMap((ms) =>
    Array.from({ length: 40 }, (_, i) => ({
      type: "outcome",
      id: `escalated-${ms}-${i}`,
      unitType: "case",
      unit: `case-${i}`,
      name: "escalated",
      value: i < 10,
      time: new Date(ms).toISOString(),
    })),
  );
  await application.api("events", { events });

  await page.goto("/monitors");
  await button(page, "Add a monitor").click();
  await page.getByLabel("Metric").selectOption("Escalation");
  await page.getByLabel("Key").fill("escalations");
  await page.getByLabel("Unit type").fill("case");
  await page.getByLabel("Alert above").fill("20");
  await button(page, "Save the monitor").click();
  await expect(page.getByLabel("Alert above")).toHaveAccessibleDescription(/below 1. This metric is a share/);
  await page.getByLabel("Alert above").fill("0.2");
  await button(page, "Save the monitor").click();

  const breaches = page.getByRole("img", { name: "The value of each period" }).locator('path[fill="var(--color-bad)"]');
  await expect(breaches.first()).toBeVisible();
  await page.getByText("The same as a table").click();
  await expect(page.getByRole("row").nth(1)).toContainText(/Past the threshold.*25%.*40 units/);
  await expectAccessible(page);

  await page.goto("/");
  await region(page, "Monitors to look at")
    .getByRole("link", { name: /Escalation.*Firing/ })
    .click();
  await expect(region(page, "Alerts")).toContainText("which is above 20%");
  await button(page, "Edit").click();
  await page.getByLabel("Alert above").fill("0.3");
  await button(page, "Save the monitor").click();
  await expect(region(page, "Alerts")).toContainText("The monitor owner changed the monitor.");

  await confirm(page, "Remove");
  await expect(page.getByRole("heading", { name: "No monitors yet" })).toBeVisible();
});
