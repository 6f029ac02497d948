import { expect, test } from "vitest";
import { demoEmail } from "@/lib/contracts/people";
import { addPerson } from "@/lib/accounts/people";
import { readVersion } from "@/lib/stages/experiments/read-version";
import { furnishLiveShadow } from "./live-shadow";
import { furnishLiveDemo } from "./live-traffic";

test("the live demo ships at a later look, aborts a leak, and leaves a test running between looks", async () => {
  const [owner] = await Promise.all(
    ["owner", "approver", "reviewer"].map((role) => addPerson(null, { email: demoEmail(role), roles: [role] })),
  );
  await furnishLiveDemo(() => {});
  await furnishLiveDemo((progress) => expect.fail(`Furnished again: ${progress}`));
  await furnishLiveShadow();
  expect(await readVersion(owner, { key: "live-fork" })).toMatchObject({
    state: "running",
    fork: { pairs: 240, rejected: 0 },
  });
  const [shipped, aborted, running] = await Promise.all(
    ["order-lookup", "account-memory", "next-step"].map((key) => readVersion(owner, { key })),
  );

  expect([shipped.record.action, shipped.interimRecords.length]).toEqual(["ship", 2]);
  expect(aborted.record).toMatchObject({ action: "reject", summary: expect.stringContaining("abort rule") });
  expect([running.state, running.live.stage, running.interimRecords.length]).toEqual(["running", 2, 2]);
});
