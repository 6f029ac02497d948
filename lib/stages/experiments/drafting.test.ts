import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { abDefinition, shadowDefinition, times, unitRows } from "@/test/definitions";
import { analyse, approved, approver, draft, launched, owner, person, refusal, upload } from "@/test/workspace";
import { archiveVersion } from "../lifecycle/archive-version";
import { launchVersion } from "../lifecycle/launch-version";
import { readCatalogue, removeMetric, saveMetric } from "./catalogue";
import { compareVersion, noteReading } from "./compare-version";
import { listExperiments } from "./list-experiments";
import { previewDraft } from "./preview-draft";
import { saveDraft } from "./save-draft";
import { startDraft } from "./start-draft";

const preview = (definition) => previewDraft(owner, JSON.stringify(definition));

test("of two people who save from the same revision, one is told", async () => {
  const definition = abDefinition();
  const { revision } = await draft(definition);
  const save = (title, from = revision, key = definition.key) =>
    saveDraft(owner, { source: JSON.stringify({ ...definition, key, title }), revision: from });
  const results = await Promise.allSettled([save("First"), save("Second")]);

  expect(results.map(({ reason }) => reason?.reason.code).sort()).toEqual(["edited-meanwhile", undefined]);
  await expect(save("As if new", null)).rejects.toMatchObject(refusal("key-taken"));
  await expect(save("Renamed", revision, "another-key")).rejects.toMatchObject(refusal("key-changed"));
});

test("a version freezes its own copy of a catalogue metric", async () => {
  const definition = abDefinition({ metrics: [{ use: "resolution", role: "primary" }] });
  const version = await approved(definition);
  const stock = (await readCatalogue()).find(({ key }) => key === "resolution");
  await expect(saveMetric(approver, stock, "changed")).rejects.toMatchObject(refusal("owner-required"));
  await expect(saveMetric(owner, stock, "new")).rejects.toMatchObject(refusal("key-taken"));
  await saveMetric(owner, { ...stock, window: "9d" }, "changed");

  expect((await launchVersion(owner, version)).definition.metrics).toMatchObject([
    { event: "resolved", window: "3d", unit: "account" },
  ]);
  expect(await draft(definition)).toMatchObject({ number: 2, definition: { metrics: [{ window: "9d" }] } });
  await removeMetric(owner, "resolution");
  expect(await readCatalogue()).toContainEqual(stock);
});

describe("the planner", () => {
  test("gives units and days, through the ramp and the windows, for guardrails too", async () => {
    const { planner } = await preview(
      abDefinition({
        traffic: "assigned",
        ramp: [{ enrol: 0.1, hold: "2d" }, { enrol: 1 }],
        metrics: [
          { use: "resolution", role: "primary" },
          { use: "pii_incidents", role: "guardrail", margin: 0.005, baseline: 0.01 },
        ],
        plan: { baseline: 0.6, minimumEffect: 0.02, unitsPerDay: 1000 },
      }),
    );
    // 9,335.06 an arm, and 2% more for four looks. Two days bring 200, the rest take 18.8, and then 3 + 1 days of waiting.
    expect(planner.facts).toEqual({ Units: "19,044", Looks: "4, every 4,761 units", "Until the record": "25 days" });
    expect(planner.needs).toMatchObject([
      { needed: 19_044, power: expect.closeTo(0.8, 4) },
      { title: "PII incidents", note: "22 days" },
    ]);
    const powers = planner.curve.map(({ powers }) => powers[0]);
    expect(powers).toEqual(powers.toSorted());
  });

  test("gives a shadow's pairs, labels and reviewer hours", async () => {
    const { planner } = await preview(
      shadowDefinition({ review: { labels: 300 }, plan: { expectedPreference: 0.6 }, policy: { maxErrorRate: 0.005 } }),
    );
    expect(planner.facts).toEqual({ Pairs: "At least 736", Labels: "300", "Reviewer hours": "6.3, at 60 s a pair" });
    expect(planner.needs[0].needed).toBe(189);
  });

  test("offers the baseline and traffic of sealed records, and nothing from a running version", async () => {
    const rows = unitRows(500, { control: 0.42, treatment: 0.5 }, (i) => ({ time: `2026-03-1${i % 5}T12:00:00Z` }));
    const next = abDefinition({ unit: "shopper" });
    await upload(await launched(abDefinition({ unit: "shopper" })), rows);
    expect((await preview(next)).planner.suggestions).toEqual([]);

    await analyse(abDefinition({ unit: "shopper" }), rows);
    expect((await preview(next)).planner.suggestions).toMatchObject([
      { path: ["plan", "baseline"], value: 0.42 },
      { path: ["plan", "unitsPerDay"], value: 250 },
    ]);
  });
});

test("a person sees what changed since they last read it, and since the last version", async () => {
  const prompted = (prompt, changes) => ({
    ...definition,
    variants: [{ key: "control" }, { key: "treatment", config: { prompt } }],
    ...changes,
  });
  const definition = abDefinition();
  await launched(prompted("Be very brief."));
  await noteReading(approver, definition, (await draft(prompted("Be very brief.", { title: "Read" }))).revision);
  const current = await draft(prompted("Be kind and brief.", { title: "Read" }));
  await noteReading(approver, current, current.revision);
  const [sinceRead, sinceVersion] = await compareVersion(approver, current);

  expect(sinceRead.changes).toMatchObject([{ path: ["variants", "treatment", "config", "prompt"] }]);
  expect(sinceRead.changes[0].words.map(({ text, change }) => `${change}:${text}`)).toEqual([
    "same:Be ",
    "removed:very",
    "added:kind and",
    "same: brief.",
  ]);
  expect(sinceVersion.changes.map(({ path }) => path.at(-1))).toEqual(["title", "prompt"]);

  const swapped = await draft({ ...definition, variants: definition.variants.toReversed() });
  expect((await compareVersion(approver, swapped))[0].changes).toContainEqual(
    expect.objectContaining({ path: ["variants"], after: '["treatment","control"]' }),
  );
});

test("gather more drafts a larger version, and an exploratory finding a test of its own", async () => {
  const segments = [{ attribute: "tier", values: ["free", "pro"], exploratory: true }];
  const record = await analyse(
    abDefinition({ segments }),
    unitRows(400, { control: 0.4, treatment: 0.45 }, (i) => ({ tier: i % 100 < 50 ? "free" : "pro" })),
  );
  const larger = await startDraft(owner, { record: record.seal.digest });
  const narrower = await startDraft(owner, { record: record.seal.digest, attribute: "tier", value: "free" });

  expect(await saveDraft(owner, { source: larger.source, revision: larger.existing.revision })).toMatchObject({
    number: 2,
    definition: { plan: { units: 1600, baseline: 0.4 } },
  });
  expect((await saveDraft(owner, { source: narrower.source, revision: null })).definition).toMatchObject({
    key: `${record.experiment}-free`,
    eligibility: [{ attribute: "tier", in: ["free"] }],
    segments: [],
    plan: { baseline: 0.8 },
  });
});

test("a clone gets a free key, and is no way to read what a reviewer may not", async () => {
  const { key } = await draft(shadowDefinition());
  await saveDraft(owner, await startDraft(owner, { clone: key }));
  expect(parse((await startDraft(owner, { clone: key })).source).key).toBe(`${key}-copy-2`);
  await expect(startDraft(await person("owner", "reviewer"), { clone: key })).rejects.toMatchObject(
    refusal("may-review"),
  );
});

test("the list searches, filters and pages", async () => {
  const colleague = await person("owner");
  const versions = await Promise.all(
    times(27, (i) => draft(abDefinition({ title: `Listed 100% ${i}` }), i ? owner : colleague)),
  );
  await archiveVersion(owner, versions[1]);
  const list = (filter, actor = owner) => listExperiments(actor, { q: "LISTED 100%", mine: false, page: 1, ...filter });
  const [first, second] = [await list(), await list({ page: 2 })];

  expect(first).toMatchObject({ total: 26, pages: 2 });
  expect(new Set([...first.experiments, ...second.experiments].map(({ experiment }) => experiment)).size).toBe(26);
  const totals = await Promise.all([
    list({ state: "archived" }),
    list({ mine: true }, colleague),
    list({ kind: "shadow" }),
    list({ q: "Listed %" }),
  ]);
  expect(totals.map(({ total }) => total)).toEqual([1, 1, 0, 0]);
});
