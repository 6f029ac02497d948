import type { LiveRun } from "@/lib/contracts/forks";
import type { Side } from "@/lib/contracts/imports";
import { insertRows, type Transaction } from "@/lib/platform/database";
import { type LiveShadow, rateOf } from "@/lib/rules/forks";
import { type GivenRun, pairRowsFor } from "@/lib/rules/pair-rows";
import type { HalfBody } from "./read-halves";

/** A side that is missing never came. */
export type Joined = { key: string; corrupted: boolean; receivedAt: Date } & Partial<Record<Side, HalfBody>>;

const NEVER_CAME: LiveRun = { status: "expired", toolCalls: [], evidence: [] };

function givenRun({ status, output = "", toolCalls, evidence, error, latencyMs, costUsd }: LiveRun): GivenRun {
  return {
    run: { output, toolCalls, evidence, ...(error && { error }) },
    status,
    latencyMs: latencyMs ?? null,
    costUsd: costUsd ?? null,
  };
}

/** Writes whole pairs where the analysis reads them. */
export async function storePairs(
  tx: Transaction,
  definition: LiveShadow,
  importId: number,
  joined: Joined[],
): Promise<void> {
  if (joined.length === 0) return;
  const rowsOf = pairRowsFor(definition);
  const tables: Record<"pair" | "failure" | "judgment", object[]> = { pair: [], failure: [], judgment: [] };
  const place = { import_id: importId, line: 0 };

  for (const { key, corrupted, receivedAt, production, candidate } of joined) {
    const context = { ...candidate?.context, ...production?.context };
    const { pair, failures } = rowsOf({
      key,
      unit: context.unit ?? null,
      time: context.time ?? receivedAt.toISOString(),
      weight: 1 / (context.inclusionProbability ?? rateOf(definition.sampling, context.stratum)),
      attributes: (context.attributes ?? {}) as Record<string, string>,
      input: context.input ?? "",
      evidence: context.evidence ?? [],
      production: givenRun(production?.run ?? NEVER_CAME),
      candidate: givenRun(candidate?.run ?? NEVER_CAME),
    });
    tables.pair.push({ ...pair, ...place, ...(corrupted && { state: "corrupted" }) });
    for (const failure of failures) tables.failure.push({ ...failure, ...place });
    for (const judgment of new Set([...(production?.judgments ?? []), ...(candidate?.judgments ?? [])]))
      tables.judgment.push({ key, ...place, reason: null, ...judgment });
  }
  for (const [table, rows] of Object.entries(tables)) await insertRows(tx, table, rows);
}
