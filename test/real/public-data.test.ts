import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { parse } from "csv-parse/sync";
import { afterAll, beforeAll, expect, test } from "vitest";
import { answerQueue, launch, startDocket } from "../docket";

if (!process.env.DOCKET_REAL_DATA) throw new Error("Set DOCKET_REAL_DATA to the data's folder. See docs/testing.md.");
const data = (name) => resolve(process.env.DOCKET_REAL_DATA, name);

let docket, owner, approver, reviewers;

beforeAll(async () => {
  docket = await startDocket();
  owner = await docket.user("owner@example.com", "owner");
  approver = await docket.user("approver@example.com", "approver");
  reviewers = [
    await docket.user("script-1@example.com", "reviewer"),
    await docket.user("script-2@example.com", "reviewer"),
  ];
});
afterAll(() => docket?.stop());

async function analyse(definition, ...imports) {
  const key = await launch(owner, approver, data(definition));
  for (const [file, ...flags] of imports) await owner.cli("import", key, data(file), ...flags);
  await owner.cli("stop", key);
  return owner.cli("record", key, "--wait");
}

const finding = (record, metric, variant) =>
  record.findings.find((each) => each.metric === metric && each.variant === variant && each.segment === null);
const rounded = (digits, ...values) => values.map((value) => Number(value.toFixed(digits)));
const interval = (digits, { estimate, lower, upper }) => rounded(digits, estimate, lower, upper);
const status = (record, key) => record.checks.find((check) => check.key === key).status;
const count = (record, tally, state) =>
  record.tallies.find(({ key }) => key === tally).states.find(({ key }) => key === state).count;

test("cookie-cats: the later gate loses players", async () => {
  const record = await analyse("ab/cookie-cats.yaml", [
    "ab/cookie-cats.csv",
    "--map",
    "unit=userid",
    "--map",
    "variant=version",
  ]);
  const [week, day, rounds] = ["retention_7", "retention_1", "rounds"].map((metric) =>
    finding(record, metric, "gate_40"),
  );

  expect(record.units).toEqual({ gate_30: 44_700, gate_40: 45_489 });
  expect(rounded(5, week.controlValue, week.variantValue)).toEqual([0.1902, 0.182]);
  expect(interval(5, week.effect)).toEqual([-0.0082, -0.01328, -0.00312]);
  expect(interval(5, day.effect)).toEqual([-0.00591, -0.01239, 0.00058]);
  expect(day.margin.outcome).toBe("inconclusive");
  expect(interval(3, rounds.effect)).toEqual([-1.157, -3.741, 1.405]);
  expect(status(record, "sample_ratio")).not.toBe("fail");
  expect(record).toMatchObject({ retrospective: true, recommendation: { action: "reject" } });
});

test("headlines: of three comparisons, one differs and one stays open", async () => {
  const record = await analyse("ab/headlines.yaml", ["ab/headlines.csv", "--map", "variant=hed", "--unit-per-row"]);
  const arms = ["2", "3", "4"].map((variant) => finding(record, "click", variant));

  expect(record.units).toEqual({ 1: 3756, 2: 3694, 3: 3763, 4: 3737 });
  expect([arms[0].sums.control.events, ...arms.map(({ sums }) => sums.variant.events)]).toEqual([40, 24, 38, 17]);
  expect(arms.map(({ direction }) => direction)).toEqual(["unclear", "unclear", "worse"]);
  expect(interval(5, arms[2].effect)).toEqual([-0.0061, -0.01137, -0.00133]);
  expect(record.arms.map(({ action }) => action)).toEqual([null, "reject", "gather_more", "reject"]);
  expect(record.recommendation.action).toBe("gather_more");
});

test("star by class: pupils are not independent", async () => {
  const record = await analyse("ab/star.yaml", [
    "ab/star-kindergarten.csv",
    "--map",
    "unit=tch",
    "--map",
    "variant=cltype",
  ]);
  const small = finding(record, "math", "small");
  const { sums } = finding(record, "math", "reg+A");

  expect(record.units).toEqual({ reg: 104, small: 132, "reg+A": 103 });
  expect(small.sums.variant.unitsWithData + sums.variant.unitsWithData + sums.control.unitsWithData).toBe(339 - 2);
  expect(rounded(3, small.controlValue, small.variantValue)).toEqual([483.199, 490.931]);
  expect(interval(3, small.effect)).toEqual([7.732, -0.78, 16.229]);
  expect(record.recommendation.action).toBe("gather_more");
});

test("star by pupil: pupils who changed arms void the result", async () => {
  const record = await analyse("ab/star.yaml", ["ab/star.csv", "--map", "unit=id", "--map", "variant=cltype"]);

  expect(count(record, "units", "several_arms")).toBe(2610);
  expect(record.tallies.find(({ key }) => key === "units").total).toBe(11_598);
  expect(status(record, "multiple_arms")).toBe("fail");
  expect(new Set(record.findings.map((each) => each.status))).toEqual(new Set(["withheld"]));
  expect(JSON.stringify(record.findings)).not.toMatch(/effect|Value/);
  expect(record.recommendation.action).toBe("investigate");
});

const withLabels = (name) =>
  analyse(`shadow/${name}.yaml`, [`shadow/${name}.pairs.jsonl`], [`shadow/${name}.labels.csv`, "--as", "labels"]);

test("pandalm: three annotators' majorities, clustered by thread", async () => {
  const record = await withLabels("pandalm");
  const [judge] = record.judges;

  expect([record.pairs, record.units]).toEqual([999, 170]);
  expect(["candidate", "production", "tie"].map((state) => count(record, "labels", state))).toEqual([472, 422, 105]);
  expect(rounded(4, record.preference.estimate)).toEqual([0.525]);
  expect(interval(3, record.preference).slice(1)).toEqual([0.486, 0.564]);
  expect(rounded(4, judge.judgeOnlyPreference, judge.agreement, judge.kappa)).toEqual([0.508, 0.6977, 0.4755]);
  expect(judge.invalid).toBe(25);
  expect(record.recommendation.action).toBe("gather_more");
});

test("llmbar: a judge asked in both orders", async () => {
  const record = await withLabels("llmbar");
  const [judge] = record.judges;

  expect(record.pairs).toBe(419);
  expect(rounded(4, record.preference.estimate)).toEqual([0.5084]);
  expect(interval(3, record.preference).slice(1)).toEqual([0.46, 0.557]);
  expect(rounded(4, judge.judgeOnlyPreference, judge.agreement, judge.kappa)).toEqual([0.4964, 0.8091, 0.6437]);
  expect(judge.positionConsistency).toBe(389 / 419);
  expect(record.recommendation.action).toBe("gather_more");
});

test("llmbar through the blind queue: the decoded verdicts are the labels", async () => {
  const pairs = readFileSync(data("shadow/llmbar.pairs.jsonl"), "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  const labels = new Map(
    parse(readFileSync(data("shadow/llmbar.labels.csv")), { columns: true }).map(({ id, verdict }) => [id, verdict]),
  );
  const idByTexts = new Map();
  const sides = ["production", "candidate"];
  for (const pair of pairs) {
    for (const order of [sides, sides.toReversed()]) {
      idByTexts.set(JSON.stringify([pair.input, ...order.map((side) => pair[side].output)]), {
        id: pair.id,
        left: order[0],
      });
    }
  }
  const answered = new Set();
  const choose = (item) => {
    const { id, left } = idByTexts.get(JSON.stringify([item.input, item.left.output, item.right.output]));
    answered.add(id);
    return labels.get(id) === left ? "left" : "right";
  };

  const key = await launch(owner, approver, data("shadow/llmbar-queue.yaml"));
  await owner.cli("import", key, data("shadow/llmbar.pairs.jsonl"));
  await owner.cli("stop", key);
  for (const reviewer of reviewers) await answerQueue(reviewer, choose);
  const record = await owner.cli("record", key, "--wait");

  expect(record.preference).toMatchObject({ status: "estimated", labels: 150 });
  expect(new Set(record.sample.map(({ pair }) => pair))).toEqual(answered);
  for (const { pair, verdicts } of record.sample) expect(new Set(verdicts), pair).toEqual(new Set([labels.get(pair)]));
  expect(record.reviewerAlpha).toBe(1);
  expect(await owner.cli("verify", await docket.file("record.json", record))).toMatchObject({ valid: true });
});
