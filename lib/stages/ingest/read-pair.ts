import { type PairContent, type Run, RunStatus, Side } from "@/lib/contracts/imports";
import { storableExcerpt } from "@/lib/contracts/primitives";
import type { Answer, Json } from "@/lib/contracts/review";
import type { ShadowDefinition } from "@/lib/contracts/shadow-definition";
import { digestOfText } from "@/lib/platform/digest";
import { compileCheck } from "@/lib/rules/answer-checks";
import { answerOf, lengthOf, plainText, stateOfPair } from "@/lib/rules/answers";
import { isObject, mapStrings } from "@/lib/rules/json";
import { classifyPair } from "@/lib/rules/pair-classes";
import type { Row } from "./files/row";
import type { RowReader } from "./row-reader";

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

function checker({ checks = [] }: ShadowDefinition): (side: Side, answer: Answer, content: PairContent) => object[] {
  const compiled = checks.map((check) => ({ ...check, inspect: compileCheck(check) }));
  return (side, answer, content) =>
    compiled.flatMap(({ key, critical, inspect }) => {
      const detail = inspect(answer, [...content.evidence, ...content[side].evidence]);
      return detail ? { side, check_key: key, critical, detail: storableExcerpt(detail, 300) } : [];
    });
}

/** Gives a pair's row, and one for each check that a side fails. */
export function pairReader(
  definition: ShadowDefinition,
): (row: Row, key: string, given: Record<string, string>) => ReturnType<RowReader["read"]> {
  const check = checker(definition);
  return (row, key, given) => {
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

    const answered = { production: production.status === "ok", candidate: candidate.status === "ok" };
    const classes = classifyPair(
      { content, production: answers.production, latencyMs: production.latencyMs, answered },
      definition,
    );
    const attributes = { ...given, ...classes };
    const isEligible = definition.eligibility.every((rule) => rule.in.includes(attributes[rule.attribute] ?? ""));
    const facts = {
      unit: row.optionalId("unit"),
      time: row.time("time"),
      weight: readWeight(row),
      attributes: given,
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
    const failures = Side.options
      .filter((side) => answered[side] && facts.state !== "excluded")
      .flatMap((side) => check(side, answers[side], content));
    return [
      ["pair", { key, ...facts, attributes, unit: facts.unit ?? key, fingerprint, content: JSON.stringify(content) }],
      ...failures.map((failure): ["failure", Record<string, unknown>] => [
        "failure",
        { key, pair_fingerprint: fingerprint, ...failure },
      ]),
    ];
  };
}
