import type { ShadowDefinition } from "@/lib/contracts/shadow-definition";
import { JudgeVerdict, type PairContent, type Run, RunStatus, Side } from "@/lib/contracts/imports";
import { HumanVerdict } from "@/lib/contracts/shadow-record";
import type { Json } from "@/lib/contracts/review";
import { plural } from "@/lib/contracts/wording";
import { digestOfText } from "@/lib/platform/digest";
import { answerOf, lengthOf, plainText, stateOfPair } from "@/lib/rules/answers";
import { isObject, mapStrings } from "@/lib/rules/json";
import type { Row } from "./files/row";
import { attributeReader, type RowReader, strangers, TIME_LOOKALIKES } from "./row-reader";

const RUN_FIELDS = ["output", "status", "toolCalls", "evidence", "latencyMs", "costUsd"];

type ReadRun = { run: Run; status: RunStatus; latencyMs: number | null; costUsd: number | null };

function readAmount(row: Row, field: string): number | null {
  const amount = row.number(field);
  return amount !== null && amount < 0 ? row.fail(field, "cannot be negative") : amount;
}

/** A side is a set of fields, or just its output. */
function outputOf(row: Row, side: Side): Json | undefined {
  const [output, whole] = [row.raw(`${side}.output`), row.raw(side)];
  return output !== undefined || isObject(whole) ? output : (whole ?? undefined);
}

function readRun(row: Row, side: Side): ReadRun {
  const status = row.optionalChoice(`${side}.status`, RunStatus.options) ?? "ok";
  const output = outputOf(row, side);
  const toolCalls = row.list(`${side}.toolCalls`);
  if (status === "ok" && output === undefined && toolCalls.length === 0) row.fail(`${side}.output`, "needs a value");
  return {
    run: { output: output ?? "", toolCalls, evidence: row.list(`${side}.evidence`) },
    status,
    latencyMs: readAmount(row, `${side}.latencyMs`),
    costUsd: readAmount(row, `${side}.costUsd`),
  };
}

function readWeight(row: Row): number {
  const probability = row.number("inclusionProbability") ?? 1;
  return probability >= 1e-9 && probability <= 1
    ? 1 / probability
    : row.fail("inclusionProbability", "must be above 0 and at most 1");
}

function readPair(
  row: Row,
  key: string,
  attributes: Record<string, string>,
  { eligibility }: ShadowDefinition,
): Record<string, unknown> {
  const isEligible = eligibility.every((rule) => rule.in.includes(attributes[rule.attribute] ?? ""));
  const [production, candidate] = [readRun(row, "production"), readRun(row, "candidate")];
  const answers = { production: answerOf(production.run), candidate: answerOf(candidate.run) };
  const content: PairContent = {
    input: row.require("input", row.raw("input") ?? null),
    evidence: row.list("evidence"),
    production: production.run,
    candidate: candidate.run,
  };
  // Such as a spreadsheet's row of totals.
  if ([content.input, production.run.output, candidate.run.output].every((text) => text === ""))
    row.fail("input", "has no answer on either side");
  const facts = {
    unit: row.optionalId("unit"),
    time: row.time("time"),
    weight: readWeight(row),
    attributes,
    state: !isEligible
      ? "excluded"
      : stateOfPair({ production: production.status, candidate: candidate.status }, answers),
    production_status: production.status,
    production_length: lengthOf(answers.production),
    production_latency_ms: production.latencyMs,
    production_cost_usd: production.costUsd,
    candidate_status: candidate.status,
    candidate_length: lengthOf(answers.candidate),
    candidate_latency_ms: candidate.latencyMs,
    candidate_cost_usd: candidate.costUsd,
  };
  const fingerprint = digestOfText(JSON.stringify([facts, mapStrings(content, plainText)]));
  return { key, ...facts, unit: facts.unit ?? key, fingerprint, content: JSON.stringify(content) };
}

export function shadowReaders(definition: ShadowDefinition): Record<"pairs" | "judgments" | "labels", RowReader> {
  const { fields: attributes, read: readAttributes, notes } = attributeReader(definition);
  const judges = strangers(
    definition.judges.map(({ key }) => key),
    (name, rows) => `The definition names no judge "${name}", so ${plural(rows, "verdict")} will not be used.`,
  );
  const readJudgment = (row: Row, key: string, prefix = ""): ["judgment", Record<string, unknown>] => [
    "judgment",
    {
      key,
      judge: judges.match(row.id(`${prefix}judge`)),
      first: row.choice(`${prefix}first`, Side.options),
      verdict: row.choice(`${prefix}verdict`, JudgeVerdict.options),
    },
  ];

  return {
    pairs: {
      fields: [
        ...["id", "unit", "time", "inclusionProbability", "input", "evidence", "judgments", ...attributes],
        ...Side.options.flatMap((side) => [side, ...RUN_FIELDS.map((field) => `${side}.${field}`)]),
      ],
      expected: attributes,
      lookalikes: {
        time: TIME_LOOKALIKES,
        unit: ["thread", "conversation", "session", definition.unit].flatMap((name) => [name, `${name}_id`]),
      },
      read(row, id) {
        const key = id ?? row.id("id");
        const judgments = row.children("judgments").map((child) => readJudgment(child, key, "judgments."));
        return [["pair", readPair(row, key, readAttributes(row), definition)], ...judgments];
      },
      notes: () => [...notes(), ...judges.notes()],
    },
    judgments: {
      fields: ["id", "judge", "first", "verdict"],
      expected: [],
      read: (row) => [readJudgment(row, row.id("id"))],
      notes: judges.notes,
    },
    labels: {
      fields: ["id", "reviewer", "verdict"],
      expected: [],
      read: (row) => [
        [
          "label",
          { key: row.id("id"), reviewer: row.id("reviewer"), verdict: row.choice("verdict", HumanVerdict.options) },
        ],
      ],
    },
  };
}
