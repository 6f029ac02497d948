import { expect } from "@playwright/test";
import { launch } from "../test/docket";
import { liveDefinition, visitsOf } from "../test/live-events";
import { confirm, expectAccessible, region, test } from "./console";

test("an owner connects a live test, sees its first events, and kills it", async ({ signedIn, docket }) => {
  const page = await signedIn("The live owner", "admin");
  const [owner, approver] = await Promise.all(
    ["owner", "approver"].map((role) => docket.user(`live-${role}@example.com`, role)),
  );
  const key = await launch(
    owner,
    approver,
    await docket.file("live.json", liveDefinition({ key: "live", traffic: "observed" })),
  );

  await page.goto(`/experiments/${key}`);
  const setup = region(page, "Connect the application");
  await expect(setup).toContainText("Waiting for the first event");
  await expect(region(page, "Health")).toContainText("0 of a planned");

  const events = visitsOf(key, 200, (_unit, i) => ["control", "treatment"][i % 2]);
  await owner.api("events", { events: [...events, { ...events[0], variant: "contrl" }] });
  await expect(setup).toContainText('Did you mean "control"?');
  await expect(setup).toContainText("Exposure of account-0 to control");
  await expectAccessible(page);

  await confirm(page, "Kill");
  await page.getByRole("link", { name: "Read the record" }).click();
  await expect(region(page, "Looks so far")).toContainText("stopped early");
  await expectAccessible(page);
});
