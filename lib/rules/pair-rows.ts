import { hash } from "node:crypto";
import { type PairContent, type Run, type RunStatus, Side } from "@/lib/contracts/imports";
import { storableExcerpt } from "@/lib/contracts/primitives";
import type { ShadowDefinition } from "@/lib/contracts/shadow-definition";
import { compileCheck } from "./answer-checks";
import { answerOf, lengthOf, plainText, stateOfPair } from "./answers";
import { mapStrings } from "./json";
import { classifyPair } from "./pair-classes";

export type GivenRun = { run: Run; status: RunStatus; latencyMs: number | null; costUsd: number | null };

export type GivenPair = Pick<PairContent, "input" | "evidence"> &
  Record<Side, GivenRun> & {
    key: string;
    unit: string | null;
    time: string | null;
    weight: number;
    attributes: Record<string, string>;
  };

/** Rows of the tables `pair` and `failure`, less the import that they belong to. */
export type PairRows = { pair: Record<string, unknown>; failures: Record<string, unknown>[] };

/** Classifies and checks a pair, alike whether it came from a file or from live traffic. */
export function pairRowsFor(definition: ShadowDefinition): (given: GivenPair) => PairRows {
  const checks = (definition.checks ?? []).map((check) => ({ ...check, inspect: compileCheck(check) }));

  return ({ key, unit, time, weight, attributes: named, input, evidence, production, candidate }) => {
    const content = { input, evidence, production: production.run, candidate: candidate.run };
    const answers = { production: answerOf(production.run), candidate: answerOf(candidate.run) };
    const answered = { production: production.status === "ok", candidate: candidate.status === "ok" };
    const classes = classifyPair(
      { content, production: answers.production, latencyMs: production.latencyMs, answered },
      definition,
    );
    const attributes = { ...named, ...classes };
    // The attributes were lost with production's half, and a pair that is unknown must not pass for ineligible.
    const isUnplaced = production.status === "expired" && Object.keys(named).length === 0;
    const isEligible =
      isUnplaced || definition.eligibility.every((rule) => rule.in.includes(attributes[rule.attribute] ?? ""));
    const facts = {
      unit,
      time,
      weight,
      attributes: named,
      state: isEligible
        ? stateOfPair({ production: production.status, candidate: candidate.status }, answers)
        : "excluded",
      production_status: production.status,
      production_length: lengthOf(answers.production),
      production_latency_ms: production.latencyMs,
      production_cost_usd: production.costUsd,
      candidate_status: candidate.status,
      candidate_length: lengthOf(answers.candidate),
      candidate_latency_ms: candidate.latencyMs,
      candidate_cost_usd: candidate.costUsd,
    };
    const fingerprint = `sha256:${hash("sha256", JSON.stringify([facts, mapStrings(content, plainText)]))}`;

    const checked = facts.state === "excluded" ? [] : Side.options;
    const failures = checked.flatMap((side) =>
      checks.flatMap(({ key: check, type, critical, inspect }) => {
        // A run that failed owes no well-formed answer, but is held to what it said and did.
        if (!answered[side] && (type === "schema" || type === "citations")) return [];
        const detail = inspect(answers[side], [...evidence, ...content[side].evidence]);
        return detail
          ? {
              key,
              pair_fingerprint: fingerprint,
              side,
              check_key: check,
              critical,
              detail: storableExcerpt(detail, 300),
            }
          : [];
      }),
    );
    return {
      pair: { key, ...facts, attributes, unit: unit ?? key, fingerprint, content: JSON.stringify(content) },
      failures,
    };
  };
}
