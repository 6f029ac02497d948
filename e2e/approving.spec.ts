import { expect } from "@playwright/test";
import { abDefinition, shadowDefinition } from "../test/definitions";
import { button, confirm, expectAccessible, expectState, region, test } from "./console";

test("two approvers see what changed, and sign only what they have read", async ({ signedIn, docket }) => {
  const [admin, first, second] = [
    await signedIn("Policy admin", "admin"),
    await signedIn("First signer", "approver"),
    await signedIn("Second signer", "approver"),
  ];
  const owner = await signedIn("Plan owner", "owner");
  const client = await docket.user("plan-owner@example.com", "owner");
  const setApprovals = async (count) => {
    await admin.goto("/admin");
    await admin.getByLabel("Approvals needed").fill(count);
    await button(admin, "Save the policy").click();
    await expect(admin.getByText("Saved.")).toBeVisible();
  };
  const definition = abDefinition({ unit: "message" });
  const address = `/experiments/${definition.key}`;
  const submit = async (prompt) => {
    await client.cli(
      "apply",
      await docket.file("plan.json", {
        ...definition,
        variants: [{ key: "control" }, { key: "treatment", config: { prompt } }],
      }),
    );
    await client.cli("submit", definition.key);
  };
  const open = (page) => Promise.all([page.waitForResponse(/\/changes/), page.goto(address)]);
  const approve = async (page) => {
    await page.getByLabel("I accept the plan’s 1 warning").check();
    await button(page, "Approve").click();
  };

  await setApprovals("2");
  await submit("Always apologise first.");

  await test.step("changes are requested, with a comment", async () => {
    await open(first);
    await expect(region(first, "The plan")).toContainText("both variants in one conversation");
    await button(first, "Request changes").click();
    await first.getByLabel("What should change?").fill("Not always.");
    await button(first.getByRole("dialog"), "Request changes").click();
    await expectState(first, "Draft");
    await expect(button(first, "Submit for approval")).toHaveAccessibleDescription(/needs the owner role/);

    await owner.goto(address);
    await owner.getByLabel("Comment").fill("Fair enough.");
    await button(owner, "Post comment").click();
    await expect(region(owner, "Timeline")).toContainText(/requested changes.*Not always.*commented.*Fair enough/);
  });

  await test.step("the difference is shown word by word", async () => {
    await submit("Never apologise first.");
    await open(first);
    await expect(region(first, "What changed").locator("del, ins")).toHaveText(["Always", "Never"]);
    await expectAccessible(first);
    await approve(first);
    await expect(first.getByText("1 of 2 approvals given, by First signer.")).toBeVisible();
  });

  await test.step("a page loaded before an edit cannot approve, and both approvals are needed again", async () => {
    await open(second);
    await submit("Never apologise at all.");
    await approve(second);
    await expect(region(second, "Next step").getByRole("alert")).toContainText("Read the version again");
    await open(second);
    await expect(second.getByText("0 of 2 approvals given.")).toBeVisible();
    await approve(second);
    await expect(second.getByText("1 of 2 approvals given")).toBeVisible();
    await open(first);
    await approve(first);
    await expectState(first, "Approved");
  });

  await test.step("the owner withdraws it", async () => {
    await owner.reload();
    await confirm(owner, "Withdraw");
    await expectState(owner, "Draft");
  });
  await setApprovals("1");
});

test("an approver who could review must step out of the review to sign", async ({ signedIn, docket }) => {
  const client = await docket.user("plan-owner@example.com", "owner");
  const { experiment } = await client.cli("apply", await docket.file("blind.json", shadowDefinition()));
  await client.cli("submit", experiment);
  const page = await signedIn("Reviewing signer", "approver,reviewer");
  await page.goto(`/experiments/${experiment}`);

  await expect(button(page, "Approve")).toHaveAccessibleDescription("Read the configurations before you sign them.");
  expect(await page.content()).not.toContain("beta-2");
  await confirm(page, "Show the configurations");
  await expect(region(page, "The plan")).toContainText("model: beta-2");
  await button(page, "Approve").click();
  await expectState(page, "Approved");
});
