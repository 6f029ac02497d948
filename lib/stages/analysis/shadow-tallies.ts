import { type RunStatus, Side } from "@/lib/contracts/imports";
import type { Tally } from "@/lib/contracts/record-parts";
import type { Transaction } from "@/lib/platform/database";
import type { PairState } from "@/lib/rules/answers";
import { tally } from "@/lib/rules/quality/tallies";
import type { PopulationPair } from "../lifecycle/population";
import type { HumanLabel } from "./shadow-labels";
import type { LabelledPair } from "./shadow-preference";

const PAIR_STATES: Record<PairState, string> = {
  reviewable: "Both answered, differently",
  identical: "Identical answers: a tie",
  candidate_failed: "The candidate failed: a loss",
  production_failed: "Production failed: a win",
  both_failed: "Both failed: a tie",
  unknown: "A run never reported",
  corrupted: "Sent in conflicting forms: unknown",
  excluded: "Excluded, or not eligible",
};

const LABEL_OUTCOMES: Record<HumanLabel["outcome"] | "skipped", string> = {
  candidate: "Candidate preferred",
  production: "Production preferred",
  tie: "Tie",
  abstain: "Abstained",
  split: "Split, with nobody left to ask",
  skipped: "Skipped or left open: unknown",
};

const RUN_STATUSES: Record<RunStatus, string> = {
  ok: "Answered",
  error: "Error",
  timeout: "Timed out",
  parse_error: "Unparseable",
  expired: "Expired or lost",
  excluded: "Excluded",
};

export function tallyPairs(population: PopulationPair[]): Tally {
  return tally("pairs", "Pairs", PAIR_STATES, population);
}

export async function tallyRuns(tx: Transaction, versionId: string): Promise<Tally[]> {
  const rows = await tx.$queryRaw<(Record<Side, RunStatus> & { count: number; weight: number })[]>`
    SELECT production_status AS production, candidate_status AS candidate, count(*)::int, sum(weight) AS weight
    FROM active_pair WHERE version_id = ${versionId}::uuid GROUP BY 1, 2`;
  return Side.options.map((side) =>
    tally(
      `${side}_runs`,
      `Runs of ${side === "candidate" ? "the candidate" : side}`,
      RUN_STATUSES,
      rows.map((row) => ({ ...row, state: row[side] })),
    ),
  );
}

export function tallyLabels(pairs: LabelledPair[]): Tally {
  const labels = pairs.flatMap(({ label, unknownAt, weight }) => {
    const inclusion = label?.inclusion ?? unknownAt;
    return inclusion ? { state: label?.outcome ?? ("skipped" as const), weight: weight / inclusion } : [];
  });
  return tally("labels", "Labelled pairs", LABEL_OUTCOMES, labels);
}

export async function tallyImportedVerdicts(tx: Transaction, versionId: string, judges: string[]): Promise<Tally[]> {
  const rows = await tx.$queryRaw<{ kind: string; state: "matched" | "orphaned" | "undeclared"; count: number }[]>`
    SELECT kind, count(*)::int,
      CASE WHEN pair.key IS NULL THEN 'orphaned' WHEN judge <> ALL (${judges}::text[]) AND kind = 'judgments' THEN 'undeclared' ELSE 'matched' END AS state
    FROM (
      SELECT 'judgments' AS kind, key, judge FROM active_judgment WHERE version_id = ${versionId}::uuid
      UNION ALL SELECT 'labels', key, NULL FROM active_label WHERE version_id = ${versionId}::uuid
    ) given LEFT JOIN (SELECT key FROM active_pair WHERE version_id = ${versionId}::uuid) pair USING (key)
    GROUP BY 1, 3`;
  const labels = {
    matched: "Matched to a pair",
    orphaned: "Their pair was withdrawn",
    undeclared: "From a judge that the plan does not import",
  };
  return [
    tally(
      "imported_judgments",
      "Imported judge verdicts",
      labels,
      rows.filter(({ kind }) => kind === "judgments"),
    ),
    tally(
      "imported_labels",
      "Imported human verdicts",
      labels,
      rows.filter(({ kind }) => kind === "labels"),
    ),
  ].filter(({ total }) => total > 0);
}
