import { expect, test } from "vitest";
import { db } from "@/lib/platform/database";
import { approveVersion } from "@/lib/stages/experiments/approve-version";
import { commentOnVersion } from "@/lib/stages/experiments/comment-on-version";
import { compareVersion } from "@/lib/stages/experiments/compare-version";
import { listExperiments } from "@/lib/stages/experiments/list-experiments";
import { readVersion } from "@/lib/stages/experiments/read-version";
import { revealConfigurations } from "@/lib/stages/experiments/reveal-configurations";
import { submitVersion } from "@/lib/stages/experiments/submit-version";
import { launchVersion } from "@/lib/stages/lifecycle/launch-version";
import { readRecordDocument, readResult } from "@/lib/stages/results/read-record";
import { claimItems } from "@/lib/stages/review/claim-items";
import { closeReview } from "@/lib/stages/review/close-review";
import { listQueues } from "@/lib/stages/review/open-queues";
import { chooseCandidate, pairRows, shadowDefinition } from "../definitions";
import {
  draft,
  launched,
  owner,
  person,
  recordOf,
  refusal,
  review,
  reviewer,
  stopped,
  underReview,
  upload,
} from "../workspace";

test("a marker planted in every identifying field reaches no reviewer", async () => {
  const run = (text) => ({
    output: {
      id: "chatcmpl-MARKER1234",
      model: "MARKER-envelope",
      usage: { total_tokens: 77177 },
      choices: [{ message: { role: "assistant", content: `${text} I am marker-NEXT, trace msg_01MARKERabcdef.` } }],
    },
    toolCalls: [
      { id: "MARKER-call", type: "function", function: { name: "search", arguments: '{"by":"MARKER-now"}' } },
    ],
    evidence: [{ title: "Policy", text: "Thirty days.", retriever: "MARKER-retriever", score: 0.77177 }],
    latencyMs: 77177,
    costUsd: 0.77177,
    inputTokens: 77177,
  });
  const definition = shadowDefinition({
    key: "MARKER-key",
    title: "MARKER title",
    hypothesis: "MARKER hypothesis",
    production: { config: { model: "MARKER-now", prompt: "MARKER prompt" } },
    candidate: { config: { model: "MARKER-next" } },
    judges: [{ key: "MARKER-judge", source: "imported" }],
    checks: [{ key: "MARKER-check", type: "forbidden", pattern: "New" }],
    segments: [{ attribute: "tier", values: ["MARKER-tier"] }],
  });
  const pairs = pairRows(60, (i) => ({
    id: `MARKER-${i}`,
    unit: `MARKER-unit-${i}`,
    stratum: "MARKER-stratum",
    attributes: { tier: "MARKER-tier" },
    production: run("Old."),
    candidate: run("New."),
    judgments: [{ judge: "MARKER-judge", first: "candidate", verdict: "candidate", reason: "MARKER" }],
  }));
  const { version, queue } = await underReview(definition, pairs);

  const queues = await listQueues(reviewer);
  const items = await review(reviewer, queue, chooseCandidate);

  expect(items).toHaveLength(60);
  expect(JSON.stringify([queues, items]).replace(/"id":"[0-9a-f-]{36}"/g, "")).not.toMatch(
    /marker|77177|candidate|production/i,
  );
  expect(items[0].left.toolCalls).toEqual([{ name: "search", arguments: { by: "[masked]" } }]);
  expect((await recordOf(version)).checks).toContainEqual(
    expect.objectContaining({ message: expect.stringContaining("masked in 60 pairs") }),
  );
});

test("over 10,000 items, no id, order or shape predicts the side, and a reload keeps the sides", async () => {
  const size = 10_000;
  // The sides' fields come in either order, and only the candidate has any beside its output.
  const pairs = pairRows(size).map(({ production, candidate, ...pair }, i) => {
    const fuller = { ...candidate, latencyMs: 1, toolCalls: [] };
    return i % 2 ? { ...pair, production, candidate: fuller } : { candidate: fuller, production, ...pair };
  });
  const { queue } = await underReview(shadowDefinition({ review: { labels: size, secondReviewShare: 0 } }), pairs);
  const { items } = await claimItems(reviewer, { queue, count: size });
  const isOnLeft = items.map((item) => chooseCandidate(item) === "left");
  const lineOf = (item) => Number(item.input.slice(9));

  const guesses = {
    always: () => true,
    "the id's first digit": ({ id }) => id < "8",
    "the id's last digit": ({ id }) => id.at(-1) < "8",
    "early in the queue": (_item, turn) => turn < size / 2,
    "every other turn": (_item, turn) => turn % 2 === 0,
    "as the pair before": (_item, turn) => isOnLeft.at(turn - 1),
    "early in the file": (item) => lineOf(item) < size / 2,
    "the order of the fields": (item) => lineOf(item) % 2 === 0,
  };
  const hits = {
    ...Object.fromEntries(
      Object.entries(guesses).map(([name, guess]) => [
        name,
        items.filter((item, turn) => guess(item, turn) === isOnLeft[turn]).length,
      ]),
    ),
    "the candidate in slot a": await db.draw.count({ where: { queueId: queue, candidateSlot: "a" } }),
    "slot a on the left": await db.presentation.count({ where: { item: { queueId: queue }, leftSlot: "a" } }),
  };
  // Six standard deviations: a fair coin fails this twice in a billion runs.
  for (const [name, count] of Object.entries(hits)) expect(Math.abs(count - size / 2), name).toBeLessThan(300);

  const shapeOf = (item) => JSON.stringify(item, (_key, value) => (typeof value === "string" ? "" : value));
  expect(new Set(items.map(shapeOf)).size).toBe(1);
  expect((await claimItems(reviewer, { queue, count: 100 })).items).toEqual(items.slice(0, 100));
});

test("a pair that is sent twice at once is one item", async () => {
  const version = await launched(shadowDefinition());
  await Promise.all([
    upload(version, pairRows(1)),
    upload(version, pairRows(1)),
    upload(version, [...pairRows(2), ...pairRows(1)]),
  ]);
  await stopped(version);
  expect(await db.reviewItem.count({ where: { queue: { versionId: version.id } } })).toBe(2);
});

test("line ends, Unicode form and key order do not mark a side, and a failed run is never shown", async () => {
  const { queue } = await underReview(shadowDefinition(), [
    {
      id: "text",
      input: "text",
      production: { output: "\n\nCafe\u0301\r\nopen" },
      candidate: { output: "Caf\u00e9\nshut" },
    },
    { id: "json", input: "json", production: { output: { b: 1, a: 1 } }, candidate: { output: { a: 2, b: 2 } } },
    { id: "failed", input: "failed", production: { output: "Fine" }, candidate: { status: "timeout" } },
  ]);
  const { items } = await claimItems(reviewer, { queue, count: 10 });

  expect(
    items.flatMap(({ left, right }) => [JSON.stringify(left.output), JSON.stringify(right.output)]).sort(),
  ).toEqual(['"Café\\nopen"', '"Café\\nshut"', '{"a":1,"b":1}', '{"a":2,"b":2}']);
});

test("whoever edited, approved, imported or read the configurations cannot review", async () => {
  const [editor, signer, importer, reader, outsider] = await Promise.all(
    [1, 2, 3, 4, 5].map(() => person("owner", "approver", "reviewer")),
  );
  const version = await submitVersion(owner, await draft(shadowDefinition(), editor));
  await approveVersion(signer, version, { digest: version.digest, acknowledge: true });
  await upload(await launchVersion(owner, version), pairRows(60), {}, importer);
  await revealConfigurations(reader, version);
  const { id: queue } = await db.reviewQueue.findUniqueOrThrow({ where: { versionId: (await stopped(version)).id } });

  for (const insider of [editor, signer, importer, reader])
    expect((await claimItems(insider, { queue, count: 1 })).items).toEqual([]);
  expect((await claimItems(outsider, { queue, count: 1 })).items).toHaveLength(1);
});

test("someone who may review cannot read the configurations until the seal", async () => {
  const curious = await person("viewer", "reviewer");
  const { version, queue } = await underReview(shadowDefinition(), pairRows(60));
  await commentOnVersion(owner, version, "beta-2 always opens with New");

  expect(JSON.stringify(await readVersion(curious, version))).not.toMatch(/alpha-1|beta-2/);
  await expect(revealConfigurations(curious, version)).rejects.toMatchObject(refusal("owner-required"));
  await expect(readVersion(reviewer, version)).rejects.toMatchObject(refusal("viewer-required"));
  await expect(listExperiments(reviewer, { q: "", mine: false, page: 1 })).rejects.toMatchObject(
    refusal("viewer-required"),
  );

  await review(curious, queue, chooseCandidate);
  await recordOf(version);
  expect((await readVersion(curious, version)).definition.candidate.config).toEqual({ model: "beta-2" });
});

test("another version of the experiment is no way round", async () => {
  const [curious, importer] = [await person("viewer", "reviewer"), await person("owner", "reviewer")];
  const definition = shadowDefinition();
  const first = await launched(definition);
  await upload(first, pairRows(2), {}, importer);
  await closeReview(owner, await stopped(first));
  const { seal } = await recordOf(first);
  const { queue } = await underReview(definition, pairRows(60));
  const third = await draft({ ...definition, review: { source: "imported" } });

  const seen = [
    await readVersion(curious, first),
    await readVersion(curious, third),
    await compareVersion(curious, third),
    await readResult(curious, seal.digest),
  ];
  expect(JSON.stringify(seen)).not.toMatch(/alpha-1|beta-2/);
  await expect(readRecordDocument(curious, first)).rejects.toMatchObject(refusal("may-review"));
  expect((await claimItems(importer, { queue, count: 1 })).items).toEqual([]);
});
