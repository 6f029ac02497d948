import { RunStatus, type Side } from "@/lib/contracts/imports";
import type { Json } from "@/lib/contracts/review";
import { isObject } from "@/lib/rules/json";
import type { GivenPair, GivenRun } from "@/lib/rules/pair-rows";
import type { Row } from "./files/row";

function readAmount(row: Row, field: string): number | null {
  const amount = row.number(field);
  return amount !== null && amount < 0 ? row.fail(field, "cannot be negative") : amount;
}

/** A side is a set of fields, or just its output. */
function outputOf(row: Row, side: Side): Json | undefined {
  const [output, whole] = [row.raw(`${side}.output`), row.raw(side)];
  return output !== undefined || isObject(whole) ? output : (whole ?? undefined);
}

function readRun(row: Row, side: Side): GivenRun {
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

export function readPair(row: Row, key: string, attributes: Record<string, string>): GivenPair {
  const [production, candidate] = [readRun(row, "production"), readRun(row, "candidate")];
  const input = row.require("input", row.raw("input") ?? null);
  // Such as a spreadsheet's row of totals.
  if ([input, production.run.output, candidate.run.output].every((text) => text === ""))
    row.fail("input", "has no answer on either side");
  const place = { key, unit: row.optionalId("unit"), time: row.time("time"), weight: readWeight(row), attributes };
  return { ...place, input, evidence: row.list("evidence"), production, candidate };
}
