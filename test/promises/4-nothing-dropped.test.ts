import fc from "fast-check";
import { expect, test } from "vitest";
import { db } from "@/lib/platform/database";
import { withdrawImport } from "@/lib/stages/ingest/withdraw-import";
import { closeReview } from "@/lib/stages/review/close-review";
import { claimItems } from "@/lib/stages/review/claim-items";
import { storeVerdict } from "@/lib/stages/review/store-verdict";
import { abDefinition, pairRows, shadowDefinition, unitRows } from "../definitions";
import { analyse, countsOf, launched, owner, recordOf, reviewer, stopped, underReview, upload } from "../workspace";

const total = (counts) => Object.values(counts).reduce((sum, count) => sum + count, 0);

test("every pair ends in a named state, whatever its runs did", async () => {
  const status = fc.constantFrom("ok", "ok", "error", "timeout", "parse_error", "expired", "excluded");
  const run = fc.record({ status, output: fc.constantFrom("", "same", "other", "\0", "\ud83d") });

  await fc.assert(
    fc.asyncProperty(
      fc.array(fc.record({ production: run, candidate: run }), { minLength: 1, maxLength: 40 }),
      async (runs) => {
        const { version } = await underReview(
          shadowDefinition(),
          pairRows(runs.length, (i) => runs[i]),
        );
        await closeReview(owner, version).catch((error) => expect(error.reason.code).toBe("not-stopped"));
        const record = await recordOf(version);
        const counts = countsOf(record, "pairs");
        const answered = runs.filter(
          ({ production, candidate }) => production.status === "ok" && candidate.status === "ok",
        );

        expect([record.pairs, total(counts)]).toEqual([runs.length, runs.length]);
        expect(counts.reviewable).toBe(
          answered.filter(({ production, candidate }) => production.output !== candidate.output).length,
        );
      },
    ),
    { numRuns: 15 },
  );
});

test("every unit and every outcome ends in a named state", async () => {
  const at = (day) => `2026-03-${day}T12:00:00Z`;
  const outcome = (id, unit, day, name = "resolved") => ({ id, unit, name, time: at(day) });
  const version = await launched(abDefinition({ metrics: [{ ...abDefinition().metrics[0], window: "3d" }] }));
  const exposures = [
    { unit: "a", variant: "control", time: at(10) },
    { unit: "a", variant: "control", time: at(13) },
    { unit: "b", variant: "control", time: at(10) },
    { unit: "b", variant: "treatment", time: at(11) },
  ];
  await upload(version, exposures, { as: "exposures" });
  const outcomes = [
    outcome(1, "a", 12),
    outcome(1, "a", 12),
    outcome(2, "a", "09"),
    outcome(3, "a", 13),
    outcome(4, "b", 11),
    outcome(5, "z", 11),
    outcome(6, "a", 11, "typo"),
  ];
  const result = await upload(version, outcomes, { as: "outcomes" });
  const record = await recordOf(await stopped(version));

  expect(result).toMatchObject({ rows: 7, accepted: 6, duplicates: 1, notes: [expect.stringContaining('"typo"')] });
  expect(countsOf(record, "units")).toEqual({ analysed: 1, several_arms: 1, ineligible: 0 });
  expect(countsOf(record, "outcomes")).toEqual({
    counted: 1,
    early: 1,
    late: 1,
    several_arms: 1,
    ineligible: 0,
    unexposed: 1,
    unused: 1,
  });
});

test("one bad row refuses the whole file by name, where skipping it would go unnoticed", async () => {
  const version = await launched(abDefinition());
  const before = await db.$queryRaw`SELECT count(*) FROM exposure`;

  await expect(upload(version, [...unitRows(10_000), { unit: "x", variant: "tretment", resolved: 1 }])).rejects.toThrow(
    'Line 20001, column "variant": "tretment" must be one of: control, treatment. Nothing was imported.',
  );
  expect(await db.$queryRaw`SELECT count(*) FROM exposure`).toEqual(before);
});

test("a withdrawn import and an unknown judge's verdicts are in the record", async () => {
  const version = await launched(abDefinition());
  await withdrawImport(owner, version, (await upload(version, unitRows(7), { file: "wrong.jsonl" })).id);
  await upload(version, unitRows(5), { file: "right.jsonl" });
  const judged = pairRows(3, () => ({ judgments: [{ judge: "stranger", first: "production", verdict: "tie" }] }));
  const labels = judged.map(({ id }) => ({ id, reviewer: "r", verdict: "tie" }));

  expect(await recordOf(await stopped(version))).toMatchObject({
    units: { control: 5 },
    imports: [
      { file: "wrong.jsonl", rows: 14, withdrawn: true },
      { file: "right.jsonl", rows: 10, withdrawn: false },
    ],
  });
  const shadow = await analyse(shadowDefinition({ review: { source: "imported" } }), judged, [
    labels,
    { as: "labels" },
  ]);
  expect(countsOf(shadow, "imported_judgments")).toMatchObject({ matched: 0, undeclared: 3 });
});

test("verdicts beyond a long gap in the sample are counted as surplus", async () => {
  const { version, queue } = await underReview(shadowDefinition(), pairRows(100));
  const { items } = await claimItems(reviewer, { queue, count: 30 });
  for (const { id } of items.toSpliced(6, 21)) await storeVerdict(reviewer, { id, choice: "tie" });
  await closeReview(owner, version);

  expect(countsOf(await recordOf(version), "verdicts")).toEqual({ used: 6, surplus: 3, repeat: 0, skip: 0 });
});
