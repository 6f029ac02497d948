import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { parse } from "csv-parse/sync";
import { randomLcg } from "d3-random";
import { expect, test } from "vitest";
import { answerOf, lengthOf, stateOfPair } from "@/lib/rules/answers";
import { sizeOf } from "@/lib/rules/sampling";
import { majorityOf, scoreOf, viewOfJudge } from "@/lib/rules/verdicts";
import { priorFor, toScored } from "@/lib/stages/analysis/shadow-preference";
import { sum } from "@/lib/stats/arithmetic";
import { criticalValue } from "@/lib/stats/distributions";
import { estimatePreference } from "@/lib/stats/preference";
import { inclusionProbability, priorityKey } from "@/lib/stats/priority-sample";
import { times } from "../definitions";

const [RESAMPLES, PAIRS] = [2000, 3000];
const THREADS = times(PAIRS, String);

const read = (name) => readFileSync(resolve(process.env.DOCKET_REAL_DATA, "shadow", name), "utf8");

function withTexts(name) {
  const labels = parse(read(`${name}.labels.csv`), { columns: true });
  return read(`${name}.pairs.jsonl`)
    .trim()
    .split("\n")
    .map((line) => {
      const pair = JSON.parse(line);
      const [production, candidate] = [pair.production, pair.candidate].map((run) =>
        answerOf({ toolCalls: [], ...run }),
      );
      return {
        human: scoreOf(majorityOf(labels.filter(({ id }) => id === pair.id).map(({ verdict }) => verdict))),
        state: stateOfPair({ production: "ok", candidate: "ok" }, { production, candidate }),
        productionLength: lengthOf(production),
        candidateLength: lengthOf(candidate),
        judgments: pair.judgments.map((judgment) => ({ ...judgment, judge: "judge" })),
      };
    });
}

function arena(column) {
  const verdicts = { 0: "production", 0.5: "tie", 1: "candidate" };
  return parse(read("arena-scores.csv"), { columns: true }).map((row) => ({
    human: Number(row.human),
    state: "reviewable",
    productionLength: 0,
    candidateLength: 0,
    judgments: [{ judge: "judge", first: "production", verdict: verdicts[row[column]] }],
  }));
}

/** Docket's design, and a review with no judge and no other predictor, which only leaves out identical answers. */
function designs(pairs) {
  const docket = pairs.map((pair) => ({
    ...toScored(pair, ["judge"]),
    human: pair.human,
    size: sizeOf({
      weight: 1,
      views: [viewOfJudge(pair.judgments, "judge")],
      isCritical: false,
      checksDisagree: false,
    }),
  }));
  // As plain data of one shape, which the loops below read several times faster.
  const plain = (rows) => JSON.parse(JSON.stringify(rows));
  return [
    { pairs: plain(docket), prior: priorFor(1) },
    { pairs: plain(docket.map((pair) => ({ ...pair, predictors: [], size: 1 }))), prior: [] },
  ];
}

function estimate({ pairs, prior }, draws, labels) {
  const keys = draws.map(({ row, uniform }) =>
    pairs[row].kind === "fixed" ? Infinity : priorityKey({ uniform, size: pairs[row].size }),
  );
  const firstLeftOut = { uniform: new Float64Array(keys).sort()[labels], size: 1 };
  const scored = draws.map(({ row }, index) => {
    const { kind, score, predictors, human } = pairs[row];
    const label =
      keys[index] < firstLeftOut.uniform
        ? { score: human, inclusion: inclusionProbability(pairs[row], firstLeftOut) }
        : undefined;
    return { thread: THREADS[index], weight: 1, kind, score, predictors, label };
  });
  return estimatePreference(scored, prior, criticalValue(0.05));
}

const SETS = [
  { name: "pandalm", load: () => withTexts("pandalm"), least: 1.4 },
  { name: "llmbar", load: () => withTexts("llmbar"), least: 2 },
  { name: "arena, GPT-4", load: () => arena("gpt4"), least: 1.2 },
  { name: "arena, GPT-3.5", load: () => arena("gpt35"), least: 0.95 },
];

test.each(SETS.flatMap((set) => [100, 300].map((labels) => ({ ...set, labels }))))(
  "$name with $labels labels: the interval covers the human truth, and a label is worth at least $least",
  ({ name, load, least, labels }) => {
    const pairs = load();
    const truth = sum(pairs, ({ human }) => human) / pairs.length;
    const [docket, humanOnly] = designs(pairs);
    const random = randomLcg(labels);
    const runs = times(RESAMPLES, () => {
      const draws = times(PAIRS, () => ({ row: Math.floor(random() * pairs.length), uniform: random() }));
      return [estimate(docket, draws, labels), estimate(humanOnly, draws, labels)];
    });

    const coverage = runs.filter(([{ lower, upper }]) => lower <= truth && truth <= upper).length / RESAMPLES;
    // Both shrink as 1 / labels, so each ratio is how many labels a review without the judge would need for one of ours.
    const ratio = (loss) => sum(runs, ([, without]) => loss(without)) / sum(runs, ([withJudge]) => loss(withJudge));
    const worth = ratio(({ lower, upper }) => (upper - lower) ** 2);
    const worthByError = ratio(({ estimate }) => (estimate - truth) ** 2);
    console.log(
      `${name}, ${labels} labels: covers ${coverage}, worth ${worth.toFixed(3)} (${worthByError.toFixed(3)} by squared error)`,
    );

    expect(coverage).toBeGreaterThanOrEqual(0.935);
    expect(worth).toBeGreaterThanOrEqual(least);
  },
);
