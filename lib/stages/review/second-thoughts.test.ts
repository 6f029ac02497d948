import { expect, test } from "vitest";
import { advanceVersion } from "@/lib/worker/advance-version";
import { chooseCandidate, chooseProduction, pairRows, shadowDefinition, times } from "@/test/definitions";
import { countsOf, owner, person, recordOf, refusal, review, reviewer, underReview } from "@/test/workspace";
import { exportPairs } from "../exports/read-pairs";
import { claimItems } from "./claim-items";
import { closeReview } from "./close-review";
import { listQueues } from "./open-queues";
import { storeVerdict } from "./store-verdict";

const other = await person("reviewer");
const next = async (actor, queue) => (await claimItems(actor, { queue, count: 1 })).items[0];
const limitedTo = (people, review) =>
  shadowDefinition({
    review: { labels: 60, secondReviewShare: 0, reviewers: people.map(({ email }) => email), ...review },
  });

test("an undone pair comes back with its sides, and the last word stands in whatever order requests arrive", async () => {
  const { version, queue } = await underReview(shadowDefinition(), pairRows(1));
  const item = await next(reviewer, queue);
  const say = (choice, revision) => storeVerdict(reviewer, { id: item.id, choice, revision });
  await say(chooseProduction(item));
  await say("undo");
  expect(await next(other, queue)).toBeUndefined();
  expect(await next(reviewer, queue)).toEqual({ ...item, revision: 2 });

  await say(chooseCandidate(item), 4);
  await say("undo", 3);
  await say(chooseProduction(item), 0);
  const record = await recordOf(version);
  expect(record.sample).toMatchObject([{ verdicts: ["candidate"] }]);
  expect(countsOf(record, "verdicts")).toMatchObject({ used: 1, surplus: 0 });
  await expect(say("undo", 5)).rejects.toMatchObject(refusal("review-closed"));
});

test("a finished review stays open for as long as its last verdict may be undone", async () => {
  const { version, queue } = await underReview(shadowDefinition(), pairRows(1));
  const now = new Date();
  await storeVerdict(reviewer, { id: (await next(reviewer, queue)).id, choice: "tie", undoSeconds: 5 }, now);
  await advanceVersion(version.id, new Date(+now + 4999));
  expect(await listQueues(reviewer, queue)).toHaveLength(1);
  await advanceVersion(version.id, new Date(+now + 5000));
  expect(await listQueues(reviewer, queue)).toEqual([]);
});

test("a skipped pair goes to the front for others, and never back to whoever skipped it", async () => {
  const { queue } = await underReview(shadowDefinition(), pairRows(5));
  const skipped = await next(reviewer, queue);
  await storeVerdict(reviewer, { id: skipped.id, choice: "skip" });
  expect((await next(reviewer, queue)).input).not.toBe(skipped.input);
  expect((await next(other, queue)).input).toBe(skipped.input);
});

test("pairs that everyone skipped count against the lower limit for all the traffic that they stand for", async () => {
  const { version, queue } = await underReview(limitedTo([reviewer], { labels: 80 }), pairRows(800));
  let turn = 0;
  await review(reviewer, queue, (item) => (turn++ % 4 === 0 ? "skip" : chooseCandidate(item)));
  const record = await recordOf(version);

  expect(countsOf(record, "labels")).toMatchObject({ candidate: 60, skipped: 20 });
  expect(record.preference).toMatchObject({ labels: 60, range: [expect.closeTo(0.75, 6), expect.closeTo(1, 6)] });
});

test("a queue with named reviewers is open to them alone", async () => {
  const { queue } = await underReview(limitedTo([other]), pairRows(2));
  expect([await listQueues(reviewer, queue), await next(reviewer, queue)]).toEqual([[], undefined]);
  expect(await next(other, queue)).toBeDefined();
});

test("repeats come later with the sides swapped, expose a reviewer who always picks left, and add nothing to n", async () => {
  const { version, queue } = await underReview(limitedTo([reviewer], { labels: 150, repeatShare: 0.2 }), pairRows(150));
  const seen = [];
  for (let item; (item = await next(reviewer, queue)); seen.push(item))
    await storeVerdict(reviewer, { id: item.id, choice: "left" });
  const repeats = seen.flatMap((item, at) => {
    const before = seen.findIndex(({ input }) => input === item.input);
    return before < at ? { item, original: seen[before], gap: at - before } : [];
  });

  for (const { item, original, gap } of repeats) {
    expect(item).toEqual({
      ...original,
      id: expect.not.stringContaining(original.id),
      left: original.right,
      right: original.left,
    });
    expect(gap).toBeGreaterThan(15);
  }
  const record = await recordOf(version);
  expect(record.preference.labels).toBe(150);
  expect(record.reviewerPosition).toEqual({ repeats: repeats.length, consistency: 0, leftAdvantage: 1 });
});

test("critical slices and contested pairs are sampled more often, with probabilities that say so", async () => {
  const definition = {
    ...limitedTo([reviewer], { labels: 90, oversample: [{ attribute: "topic", in: ["legal"] }] }),
    judges: [{ key: "j", source: "imported" }],
  };
  const verdicts = (i) => (i % 3 === 1 ? ["candidate", "production"] : ["tie", "tie"]);
  const pairs = pairRows(900, (i) => ({
    topic: i % 3 === 2 ? "legal" : "other",
    judgments: ["candidate", "production"].map((first, order) => ({ judge: "j", first, verdict: verdicts(i)[order] })),
  }));
  const { version, queue } = await underReview(definition, pairs);
  await review(reviewer, queue, chooseCandidate);
  const { sample } = await recordOf(version);

  const inclusions = times(3, (kind) => sample.find(({ pair }) => pair.slice(5) % 3 === kind).inclusion);
  expect(inclusions.map((inclusion) => (inclusion / inclusions[0]).toFixed(6))).toEqual([
    "1.000000",
    "1.500000",
    "2.000000",
  ]);
});

test("the export holds slot mapping, raw choice and decoded side, and rebuilds the record's counts", async () => {
  const { version, queue } = await underReview(shadowDefinition(), pairRows(70));
  await review(reviewer, queue, (item) => ["left", "right", "tie"][item.input.slice(9) % 3], 55);
  await expect(exportPairs(owner, version)).rejects.toMatchObject(refusal("not-sealed"));
  const record = await recordOf(await closeReview(owner, version));
  await expect(exportPairs(await person("viewer"), version)).rejects.toMatchObject(refusal("unblind-first"));

  let lines = "";
  for await (const chunk of await exportPairs(owner, version)) lines += chunk;
  const pairs = lines
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  const rebuilt = { candidate: 0, production: 0, tie: 0 };
  for (const { candidateSlot, verdicts } of pairs) {
    for (const { choice, leftSlot, verdict } of verdicts.filter(({ counts }) => counts)) {
      const side =
        choice === "tie" ? "tie" : (choice === "left") === (leftSlot === candidateSlot) ? "candidate" : "production";
      expect(verdict).toBe(side);
      rebuilt[side]++;
    }
  }
  expect(pairs).toHaveLength(70);
  expect(countsOf(record, "labels")).toMatchObject(rebuilt);
});

test("a clear result ends the review at a look, however far the reviewers have got, and an unclear one shows nothing", async () => {
  const inTwoLooks = () => underReview(limitedTo([reviewer], { labels: 120, looks: 2 }), pairRows(400));
  const clear = await inTwoLooks();
  await review(reviewer, clear.queue, chooseCandidate, 70);
  const record = await recordOf(clear.version);
  expect(record).toMatchObject({ recommendation: { action: "ship" }, preference: { labels: 60 } });
  expect(countsOf(record, "verdicts")).toMatchObject({ used: 60, surplus: 10 });
  expect(record.checks[0].message).toMatch(/look 1 of 2.*probably overstated/);

  // 39 of 60 would pass at a single look, and must not at the first of two.
  const unclear = await inTwoLooks();
  let turn = 0;
  await review(reviewer, unclear.queue, (item) => (turn++ < 39 ? chooseCandidate : chooseProduction)(item), 60);
  await expect(recordOf(unclear.version)).rejects.toMatchObject(refusal("no-record"));
  await review(reviewer, unclear.queue, chooseCandidate);
  expect((await recordOf(unclear.version)).preference.labels).toBe(120);
});

test("a few pairs that an idle tab holds at the front cost a little width, and not the whole review", async () => {
  const { version, queue } = await underReview(
    shadowDefinition({ review: { labels: 80, secondReviewShare: 0 } }),
    pairRows(100),
  );
  await claimItems(other, { queue, count: 6 });
  await review(reviewer, queue, chooseCandidate);
  const record = await recordOf(await closeReview(owner, version));
  expect(countsOf(record, "labels")).toMatchObject({ candidate: 74, skipped: 6 });
  expect(record.preference.range).toEqual([expect.closeTo(74 / 80, 6), expect.closeTo(1, 6)]);
});

test("the same verdict with a flag, from a second tab, is refused and not swallowed", async () => {
  const { queue } = await underReview(shadowDefinition(), pairRows(2));
  const { id } = await next(reviewer, queue);
  await storeVerdict(reviewer, { id, choice: "left", revision: 0 });
  await expect(storeVerdict(reviewer, { id, choice: "left", revision: 0, flags: ["right"] })).rejects.toMatchObject(
    refusal("already-answered"),
  );
});
