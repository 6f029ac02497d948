import { parse } from "csv-parse/sync";
import { describe, expect, test } from "vitest";
import { describeAction, describeCertainty } from "@/lib/contracts/record-sentences";
import { DecisionFilter } from "@/lib/contracts/results";
import { db } from "@/lib/platform/database";
import { seal } from "@/lib/platform/seal";
import { abDefinition, pairRows, unitRows } from "@/test/definitions";
import { analyse, approver, labelledShadow, owner, person, refusal, reviewer } from "@/test/workspace";
import { exportFindings } from "./export-findings";
import { listDecisions } from "./list-decisions";
import { readRecordDocument, readResult } from "./read-record";
import { recordDecision } from "./record-decision";

const HOSTILE = ["=1+1", "+1", "-1+1", "@cell", 'a "b",\nc', "日本語"];
const winning = await analyse(abDefinition(), unitRows(400));
const losing = await analyse(
  abDefinition({ title: "100% shorter", segments: [{ attribute: "tier", values: [...HOSTILE, "empty"] }] }),
  unitRows(600, { control: 0.7, treatment: 0.5 }, (i) => ({ tier: HOSTILE[i % HOSTILE.length] })),
);
const skewed = await analyse(abDefinition(), unitRows(1000).slice(0, 1600));
const shadow = await labelledShadow({}, pairRows(100), (i) => (i % 5 ? "candidate" : "production"));

/** Stores a further record of the same version, as the worker of some release would have. */
async function storeLook({ seal: earlier, ...body }, number, tamper = (document) => document) {
  const { versionId } = await db.record.findUnique({ where: { digest: earlier.digest } });
  const sealed = seal({ ...body, look: { ...body.look, number } }, earlier.digest, process.env.DOCKET_SIGNING_KEY);
  const { action, summary } = body.recommendation;
  const [digest, document] = [sealed.seal.digest, tamper(JSON.stringify(sealed))];
  await db.record.create({
    data: { versionId, look: number, digest, document, action, summary, sealedAt: new Date() },
  });
  return digest;
}

describe("a stored record", () => {
  test("from an earlier release verifies, gains the newer fields, and is exported as it was sealed", async () => {
    const { looks, looksAhead, notes, ending, aborts, ...older } = winning;
    const digest = await storeLook(older, 2);

    const report = await readResult(owner, digest);
    expect(report).toMatchObject({ whySealIsBroken: null, record: { notes: [], ending: "as_planned" } });
    expect(report.looks.map((look) => look.digest)).toEqual([winning.seal.digest, digest]);
    expect(JSON.parse(await readRecordDocument(owner, { digest }))).not.toHaveProperty("notes");
    expect(JSON.parse(await readRecordDocument(owner, { digest: winning.seal.digest }))).toEqual(winning);
  });

  test("that was changed says so, and gives no CSV", async () => {
    const digest = await storeLook(winning, 3, (document) => document.replace('"control":400', '"control":401'));
    expect((await readResult(owner, digest)).whySealIsBroken).toContain("has changed");
    await expect(exportFindings(owner, digest)).rejects.toMatchObject(refusal("broken-seal"));
  });

  test("is closed to someone who only reviews, by every way in", async () => {
    const { digest } = shadow.seal;
    for (const read of [
      () => readResult(reviewer, digest),
      () => readRecordDocument(reviewer, { digest }),
      () => exportFindings(reviewer, digest),
      () => listDecisions(reviewer, DecisionFilter.parse({})),
    ])
      await expect(read()).rejects.toMatchObject(refusal("viewer-required"));
  });
});

test("the top of the page says how sure a record is, and claims nothing where it has no estimate", async () => {
  expect(describeCertainty(winning)[0]).toMatch(
    /^95% confident that treatment changes resolved by between \+13\.\d pts and \+26\.\d pts, from 800 account units\. All of that range is an improvement\.$/,
  );
  expect(describeCertainty(losing)[0]).toContain("All of that range is worse");
  expect(describeCertainty(shadow)[0]).toMatch(/between 7\d\S*% and 8\d\S*% of the time, from 100 labels/);
  expect(describeCertainty(skewed)).toEqual([expect.stringContaining("because “Sample ratio” failed")]);
  expect(describeCertainty(await labelledShadow({}, pairRows(5)))).toEqual([
    expect.stringContaining("Too little data"),
  ]);
  expect(describeAction(losing, "reject", null)).toBe("Reject treatment");
});

test("where a guardrail rules out a win, the top says how sure that is first", async () => {
  const guardrail = {
    key: "leaks",
    role: "guardrail",
    type: "proportion",
    event: "leak",
    better: "lower",
    margin: 0.02,
  };
  const record = await analyse(
    abDefinition({ metrics: [...abDefinition().metrics, guardrail] }),
    unitRows(400, undefined, (i, variant) => ({ leak: i % (variant === "control" ? 100 : 5) === 0 })),
  );
  expect(describeCertainty(record)).toEqual([
    expect.stringMatching(/changes leaks .* clearly beyond the approved margin/),
    expect.stringMatching(/changes resolved .* an improvement/),
  ]);
});

describe("the CSV of findings", () => {
  const rowsOf = async (record) => parse(await exportFindings(owner, record.seal.digest), { columns: true, bom: true });

  test("holds the record's own numbers, keeps formulas as text and leaves blank what is not known", async () => {
    const rows = await rowsOf(losing);
    expect(rows.map((row) => row.segment_value)).toEqual([
      "",
      ...HOSTILE.map((value, index) => (index < 4 ? `'${value}` : value)),
      "empty",
    ]);
    expect(losing.findings[0].effect.upper).toBeLessThan(0);
    expect(rows[0]).toMatchObject({ effect_upper: String(losing.findings[0].effect.upper), control_units: "600" });
    expect(rows.at(-1)).toMatchObject({ status: "insufficient_data", effect_estimate: "", record: losing.seal.digest });
  });

  test("withholds what the record withholds", async () => {
    expect(await rowsOf(skewed)).toMatchObject([{ status: "withheld", control_value: "", effect_estimate: "" }]);
  });

  test("covers a shadow's preference and operations", async () => {
    const rows = Object.fromEntries((await rowsOf(shadow)).map((row) => [row.finding, row]));
    expect(rows.preference).toMatchObject({ labels: "100", lower: String(shadow.preference.lower) });
    expect(rows.errorRate).toMatchObject({ estimate: "0", upper: String(shadow.operations.errorRate.upper) });
    expect(rows.costRatio).toMatchObject({ status: "insufficient_data", estimate: "" });
  });
});

test("the list holds every final decision, newest first, and can be filtered", async () => {
  const decide = (actor, { experiment, seal }, action, reason) =>
    recordDecision(actor, experiment, { action, digest: seal.digest, reason });
  const listed = async (filter = {}) =>
    (await listDecisions(owner, DecisionFilter.parse(filter))).decisions.map(({ experiment }) => experiment);

  await decide(approver, shadow, "reject", "The vendor withdrew it.");
  await decide(approver, losing, "ship", "A contract requires it.");
  expect(await listed()).toEqual([shadow.experiment]);

  await decide(await person("approver"), losing, "ship", "Agreed.");
  expect(await listed()).toEqual([losing.experiment, shadow.experiment]);
  for (const filter of [{ action: "override" }, { action: "ship" }, { kind: "ab" }, { q: "%" }])
    expect(await listed(filter)).toEqual([losing.experiment]);
  expect(await listed({ q: "VENDOR" })).toEqual([shadow.experiment]);
  expect(await listed({ page: 2 })).toEqual([]);
});
