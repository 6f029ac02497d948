import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { Refusal } from "@/lib/contracts/refusal";
import { db } from "@/lib/platform/database";
import { abDefinition, jsonl, pairRows, shadowDefinition, unitRows } from "@/test/definitions";
import { launched, owner, refusal, stopped, upload } from "@/test/workspace";
import { importFile } from "./import-file";

const withCost = () =>
  abDefinition({
    metrics: [
      ...abDefinition().metrics,
      { key: "cost", role: "secondary", type: "mean", event: "cost_usd", better: "lower" },
    ],
  });
const HEADER = "unit,variant,time,resolved,cost_usd";
const CLEAN = `${HEADER}\na,control,2026-03-25T09:30:00Z,1,0.5\nb,treatment,2026-03-04T00:00:00Z,0,1234.25\n`;

describe("a file as people save it is the same file", async () => {
  const version = await launched(withCost());
  await upload(version, CLEAN);
  const rows = [
    { unit: "b", variant: "treatment", time: 1772582400000, resolved: false, cost_usd: 1234.25 },
    { Unit: "a", variant: "control", time: 1774431000, resolved: true, cost_usd: "0.5" },
  ];

  test.each(
    Object.entries({
      "a byte-order mark and CRLF": `\ufeff${CLEAN.replaceAll("\n", "\r\n")}`,
      tabs: CLEAN.replaceAll(",", "\t"),
      "semicolons, decimal commas and day-first dates":
        "unit;variant;time;resolved;cost_usd\na;control;25.03.2026 09:30;yes;0,5\nb;treatment;04.03.2026;no;1.234,25",
      "month-first dates and thousands": `${HEADER}\na,control,3/25/2026 9:30 AM,TRUE,$0.50\nb,treatment,3/4/2026,FALSE,"1,234.25"`,
      "worded dates and offsets": `${HEADER}\na,control,2026-03-25 10:30:00+01:00,1,.5\nb,treatment,"Mar 4, 2026",0,1.23425e3`,
      "a title and blank rows": `Export of units, March\n\n${CLEAN.replace("\nb", "\n,,,,\n\nb")}`,
      "untidy headers and cells": CLEAN.replace(HEADER, ' Unit ,VARIANT,"Time",Resolved,Cost USD').replace(
        "control",
        " Control ",
      ),
      gzip: gzipSync(CLEAN),
      "JSON Lines in another order": jsonl(rows),
      "a JSON array": JSON.stringify(rows, null, 2),
    }),
  )("%s", async (_name, file) => {
    expect(await upload(version, file)).toMatchObject({ status: "unchanged", rows: 2 });
  });

  test("times without a zone are in the zone that is named", async () => {
    const local = CLEAN.replace("09:30:00Z", "18:30:00").replace("00:00:00Z", "09:00:00");
    expect((await upload(version, local, { zone: "Asia/Tokyo" })).status).toBe("unchanged");
    await expect(upload(version, local)).rejects.toMatchObject(refusal("append-required"));
  });
});

describe("a bad or ambiguous file is refused by name", async () => {
  const version = await launched(withCost());

  test.each([
    [
      `${HEADER}\na,control,03/04/2026,1,1`,
      'Line 2, column "time": "03/04/2026" could have the day or the month first',
    ],
    [`${HEADER}\na,control,,1,"1,234"`, 'Line 2, column "cost_usd": "1,234" is ambiguous'],
    [`${HEADER}\na,control,,1,1.234\nb,control,,1,"0,5"`, "does not fit the decimal point"],
    [`${HEADER}\na,control,2026-02-30T00:00:00Z,1,1`, "is not a time"],
    [`${HEADER}\n"a\nb",control,,1,1\n,control,,1,1`, 'Line 4, column "unit": a blank cell needs a value'],
    [`${HEADER}\na,control,,1`, "Line 2 has 4 cells where the header has 5"],
    [`${HEADER}\n9.00720E+15,control,,1,1`, "a spreadsheet has rounded"],
    [
      "unit,variant,resolvd,cost_usd\na,control,1,1",
      'no column "resolved". It has: unit, variant, resolvd, cost_usd. Did you mean "resolvd"?',
    ],
    [`${HEADER},resolved\na,control,,1,1,0`, '2 columns named "resolved"'],
    ['{"unit":"a","variant":"control"}\n{"unit":', "Line 2 is not valid JSON"],
    [`${HEADER}\n`, "has no rows"],
    [Buffer.from(`\ufeff${CLEAN}`, "utf16le"), "not UTF-8"],
    [gzipSync(CLEAN).subarray(0, 40), "damaged or cut short"],
  ])("%#", async (file, message) => {
    await expect(upload(version, file)).rejects.toThrow(message);
  });

  test("a mapped column that is missing, and a field that does not exist", async () => {
    await expect(upload(version, CLEAN, { map: ["time=when"] })).rejects.toThrow('no column "when"');
    await expect(upload(version, CLEAN, { map: ["varient=arm"] })).rejects.toThrow('Did you mean "variant"?');
  });

  test("any damage gives a refusal or an import, and never a fault", async () => {
    const shadow = await launched(shadowDefinition());
    const damage = fc.tuple(
      fc.nat(),
      fc.nat(8),
      fc.constantFrom("", '"', "\n", ",", "\0", "{", "[", "\\ud800", "\\u0000", "1e999", "null", "-"),
    );
    await fc.assert(
      fc.asyncProperty(
        fc.constantFrom([version, CLEAN], [shadow, jsonl(pairRows(2))]),
        damage,
        async ([target, text], [at, length, insert]) => {
          const file = [...text].toSpliced(at % text.length, length, insert).join("");
          await upload(target, file, { dryRun: true }).catch((error) => expect(error).toBeInstanceOf(Refusal));
        },
      ),
      { numRuns: 300 },
    );
    expect(await db.import.count({ where: { versionId: { in: [version.id, shadow.id] } } })).toBe(0);
  });
});

test.each([
  ["CSV", "unit,variant,resolved\n007,control,1\n7,control,1\n9007199254740993,control,1"],
  [
    "JSON",
    ['"007"', "7", "9007199254740993"].map((id) => `{"unit": ${id}, "variant": "control", "resolved": 1}`).join("\n"),
  ],
])("ids in %s are text, spelt as given", async (_format, file) => {
  const { id } = await upload(await launched(abDefinition()), file);
  const rows = await db.$queryRaw`SELECT unit FROM exposure WHERE import_id = ${id} ORDER BY line`;
  expect(rows.map(({ unit }) => unit)).toEqual(["007", "7", "9007199254740993"]);
});

test("any text round-trips, in a CSV cell and in JSON", async () => {
  const text = 'He said "no", \\n twice:\n{"日本語": "🙂"}\0';
  const version = await launched(shadowDefinition());
  await upload(version, `id,input,production.output,candidate.output\ncsv,q,"${text.replaceAll('"', '""')}",`);
  await upload(version, [{ id: "json", input: "q", production: `${text}\ud83d`, candidate: { output: true } }]);
  const rows = await db.$queryRaw`SELECT content FROM active_pair WHERE version_id = ${version.id}::uuid ORDER BY key`;

  expect(rows.map(({ content }) => JSON.parse(content))).toMatchObject([
    { production: { output: text }, candidate: { output: "" } },
    { production: { output: `${text}\ud83d` }, candidate: { output: true } },
  ]);
});

describe("a further file", () => {
  test("counts a known pair once, even when both arrive together, and is refused if the pair has changed", async () => {
    const version = await launched(shadowDefinition());
    const results = await Promise.all([upload(version, pairRows(3)), upload(version, pairRows(5))]);

    expect(results[0].accepted + results[1].accepted).toBe(5);
    await expect(
      upload(
        version,
        pairRows(2, (i) => (i ? { input: "Changed" } : {})),
      ),
    ).rejects.toThrow('Line 2: the id "pair-1" is already known');
  });

  test("needs --append to repeat a unit, or to number more rows", async () => {
    const version = await launched(abDefinition());
    await upload(version, unitRows(2));
    await expect(upload(version, unitRows(3))).rejects.toMatchObject(refusal("append-required"));
    await upload(version, unitRows(3), { append: true });

    await upload(version, "variant,resolved\ncontrol,1", { unitPerRow: true });
    await expect(upload(version, "variant,resolved\ncontrol,0", { unitPerRow: true })).rejects.toMatchObject(
      refusal("append-required"),
    );
    await upload(version, "variant,resolved\ncontrol,0", { unitPerRow: true, append: true });
    expect(
      await db.$queryRaw`SELECT count(DISTINCT unit)::int FROM active_exposure WHERE version_id = ${version.id}::uuid`,
    ).toEqual([{ count: 8 }]);
  });

  test("of labels needs an approved source and known pairs", async () => {
    const labels = [{ id: "pair-9", reviewer: "r", verdict: "tie" }];
    await expect(upload(await launched(shadowDefinition()), labels, { as: "labels" })).rejects.toMatchObject(
      refusal("labels-not-approved"),
    );
    await expect(
      upload(await launched(shadowDefinition({ review: { source: "imported" } })), labels, { as: "labels" }),
    ).rejects.toMatchObject(refusal("unknown-pair"));
  });
});

test("a file still arriving when the version stops is refused", async () => {
  const version = await launched(abDefinition());
  async function* slowly() {
    yield jsonl(unitRows(2));
    await stopped(version);
  }
  await expect(importFile(owner, version, slowly(), { file: "slow", map: [], zone: "UTC" })).rejects.toMatchObject(
    refusal("not-running"),
  );
});

describe("a column under another name is never ignored", async () => {
  const [ab, shadow] = [await launched(withCost()), await launched(shadowDefinition())];
  const outcomes = (header, ...rows) =>
    [`unit,name,time${header}`, ...rows.map((row) => `a,resolved,2026-03-04${row}`)].join("\n");

  test.each([
    [ab, outcomes(",result", ",0"), "outcomes", "--map value=result"],
    [ab, outcomes(",value", ",NA"), "outcomes", "is no value"],
    [ab, outcomes(",value", ",0", ","), "outcomes", 'Line 3, column "value": a blank cell needs a value'],
    [ab, CLEAN.replace("time", "timestamp"), "units", "--map time=timestamp"],
    [ab, "unit,variant,when\na,control,2026-03-04", "exposures", 'no column "time"'],
    [ab, "unit;variant;resolved;cost_usd\na;control;1;1.227", "units", "is ambiguous"],
    [shadow, pairRows(2, () => ({ thread_id: "t" })), "pairs", "--map unit=thread_id"],
    [shadow, "id,input,production,candidate\n1,q,a,b\nTotal,,,", "pairs", "no answer on either side"],
  ])("%#", async (version, file, as, message) => {
    await expect(upload(version, file, { as })).rejects.toThrow(message);
  });

  test("unless the owner says so, and events that are only counted need no value", async () => {
    expect(await upload(ab, CLEAN.replace("time", "timestamp"), { map: ["time="], dryRun: true })).toMatchObject({
      rows: 2,
    });
    expect(await upload(ab, outcomes("", "", ""), { as: "outcomes", dryRun: true })).toMatchObject({ rows: 2 });
  });
});
