import { expect, test } from "vitest";
import { changeAccess } from "@/lib/accounts/people";
import { db } from "@/lib/platform/database";
import { advanceVersion } from "@/lib/worker/advance-version";
import { chooseCandidate, chooseProduction, pairRows, shadowDefinition, times } from "@/test/definitions";
import { approved, countsOf, owner, person, recordOf, refusal, review, reviewer, underReview } from "@/test/workspace";
import { launchVersion } from "../lifecycle/launch-version";
import { claimItems, LEASE_MS } from "./claim-items";
import { storeVerdict } from "./store-verdict";

const reviewedTwice = () => shadowDefinition({ review: { labels: 60, secondReviewShare: 1 } });
const statusFor = async (actor, queue) => (await claimItems(actor, { queue, count: 1 })).status;

// These two come first, while the workspace has one reviewer.
test("launch is refused when nobody could review", async () => {
  const version = await approved(shadowDefinition());
  await changeAccess(null, reviewer.id, { roles: ["reviewer"], active: false });
  await expect(launchVersion(owner, version)).rejects.toMatchObject(refusal("nobody-to-review"));
  await changeAccess(null, reviewer.id, { roles: ["reviewer"], active: true });
});

test("with nobody left to ask, a lone verdict stands and a disagreement's mean does", async () => {
  const alone = await underReview(reviewedTwice(), pairRows(2));
  await review(reviewer, alone.queue, chooseCandidate);
  expect(countsOf(await recordOf(alone.version), "labels")).toMatchObject({ candidate: 2 });

  const second = await person("reviewer");
  const { version, queue } = await underReview(reviewedTwice(), pairRows(2));
  await review(reviewer, queue, chooseCandidate);
  await review(second, queue, () => "tie");
  const record = await recordOf(version);
  expect(countsOf(record, "labels")).toMatchObject({ split: 2 });
  expect(record.sample.map(({ score }) => score)).toEqual([0.75, 0.75]);
});

test("a second review is open to others, never to the first reviewer, and a disagreement goes to a third", async () => {
  const [second, third] = [await person("reviewer"), await person("reviewer")];
  const { version, queue } = await underReview(reviewedTwice(), pairRows(4));
  await review(reviewer, queue, chooseCandidate);
  expect(await statusFor(reviewer, queue)).toBe("none_left_for_you");

  await review(second, queue, (item) => (item.input === "Question 0" ? chooseProduction : chooseCandidate)(item));
  expect((await review(third, queue, chooseProduction)).map(({ input }) => input)).toEqual(["Question 0"]);
  expect((await recordOf(version)).sample[0]).toMatchObject({
    verdicts: ["candidate", "production", "production"],
    score: 0,
  });
  expect(await statusFor(reviewer, queue)).toBe("finished");
});

test("twenty reviewers at once exceed no quota and overwrite no verdict", async () => {
  const crowd = await Promise.all(times(20, () => person("reviewer")));
  const { queue } = await underReview(reviewedTwice(), pairRows(60));
  const work = async (actor) => {
    while ((await review(actor, queue, chooseCandidate, 2)).length > 0);
  };
  await Promise.all(crowd.map(work));

  const items = await db.reviewItem.findMany({ where: { queueId: queue } });
  expect(items.map(({ reviewerIds }) => new Set(reviewerIds).size)).toEqual(times(60, () => 2));
  expect(await db.verdict.count({ where: { presentation: { item: { queueId: queue } } } })).toBe(120);
});

test("a retried verdict is one verdict, and a different one is refused", async () => {
  const { queue } = await underReview(shadowDefinition(), pairRows(2));
  const [{ id }] = (await claimItems(reviewer, { queue, count: 1 })).items;
  await Promise.all(times(5, () => storeVerdict(reviewer, { id, choice: "left" })));

  expect(await db.verdict.count({ where: { presentationId: id } })).toBe(1);
  await expect(storeVerdict(reviewer, { id, choice: "right" })).rejects.toMatchObject(refusal("already-answered"));
  await expect(storeVerdict(await person("reviewer"), { id, choice: "left" })).rejects.toMatchObject(
    refusal("no-such-item"),
  );
});

test("an expired lease returns to the queue, and its late verdict is kept as surplus", async () => {
  const other = await person("reviewer");
  const { version, queue } = await underReview(shadowDefinition(), pairRows(1));
  const now = new Date();
  const [slow] = (await claimItems(reviewer, { queue, count: 1 }, now)).items;
  expect(await claimItems(other, { queue, count: 1 }, new Date(+now + LEASE_MS - 1))).toEqual({
    items: [],
    status: "all_taken",
  });

  const [quick] = (await claimItems(other, { queue, count: 1 }, new Date(+now + LEASE_MS))).items;
  await storeVerdict(other, { id: quick.id, choice: chooseCandidate(quick) });
  await storeVerdict(reviewer, { id: slow.id, choice: chooseProduction(slow) });

  const record = await recordOf(version);
  expect(record.sample[0].verdicts).toEqual(["candidate"]);
  expect(countsOf(record, "verdicts")).toEqual({ used: 1, surplus: 1, repeat: 0, skip: 0 });
});

test("the record is sealed at the deadline, and later verdicts are refused", async () => {
  const { version, queue } = await underReview(shadowDefinition(), pairRows(60));
  await review(reviewer, queue, chooseCandidate, 55);
  const [{ id }] = (await claimItems(reviewer, { queue, count: 1 })).items;
  const { deadline } = await db.reviewQueue.findUniqueOrThrow({ where: { id: queue } });

  await advanceVersion(version.id, new Date(+deadline - 1));
  expect(await statusFor(reviewer, queue)).toBe("open");
  await advanceVersion(version.id, deadline);
  await expect(storeVerdict(reviewer, { id, choice: "tie" })).rejects.toMatchObject(refusal("review-closed"));
  expect((await recordOf(version)).checks[0]).toMatchObject({
    status: "warn",
    message: expect.stringContaining("55 of 60"),
  });
});
