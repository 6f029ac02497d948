import type { Side } from "@/lib/contracts/imports";
import { importedKeysOf } from "@/lib/contracts/judge";
import type { ShadowDefinition } from "@/lib/contracts/shadow-definition";
import type { HumanVerdict } from "@/lib/contracts/shadow-record";
import type { Transaction } from "@/lib/platform/database";
import type { PairState } from "@/lib/rules/answers";
import type { Judgment } from "@/lib/rules/verdicts";

/** A pair without its text. */
export type PopulationPair = {
  id: string;
  key: string;
  unit: string;
  weight: number;
  attributes: Record<string, string>;
  state: PairState;
  productionLength: number;
  candidateLength: number;
  judgments: Judgment[];
  importedLabels: HumanVerdict[];
  failures: { side: Side; check: string; critical: boolean }[];
};

type Keyed<Fields> = (Fields & { key: string })[];

/** Verdicts in a file never count for a judge that Docket runs, whatever name they give. */
function loadJudgments(tx: Transaction, versionId: string, { judges }: ShadowDefinition): Promise<Keyed<Judgment>> {
  const imported = importedKeysOf(judges);
  return tx.$queryRaw`
    SELECT key, judge, first, verdict FROM active_judgment
    WHERE version_id = ${versionId}::uuid AND judge = ANY (${imported}::text[])
    UNION ALL
    SELECT pair.key, run.key, first, verdict FROM judge_run run
      JOIN judge_call ON run_id = run.id JOIN pair ON pair.id = pair_id
    WHERE version_id = ${versionId}::uuid AND verdict IS NOT NULL AND NOT repeat`;
}

/** The pairs that a stop has frozen. The sample is drawn from them, and the record speaks of them. */
export async function loadPopulation(
  tx: Transaction,
  versionId: string,
  definition: ShadowDefinition,
): Promise<PopulationPair[]> {
  const pairs = await tx.$queryRaw<Omit<PopulationPair, "judgments" | "importedLabels" | "failures">[]>`
    SELECT id::text, key, unit, weight, attributes, state,
      production_length AS "productionLength", candidate_length AS "candidateLength"
    FROM active_pair WHERE version_id = ${versionId}::uuid ORDER BY key`;
  const judgments = await loadJudgments(tx, versionId, definition);
  const labels = await tx.$queryRaw<Keyed<{ verdict: HumanVerdict }>>`
    SELECT key, verdict FROM active_label WHERE version_id = ${versionId}::uuid`;
  const failures = await tx.$queryRaw<Keyed<PopulationPair["failures"][number]>>`
    SELECT DISTINCT key, side, check_key AS check, critical FROM failure JOIN active_import USING (import_id)
    WHERE version_id = ${versionId}::uuid`;

  const byKey = new Map<string, PopulationPair>(
    pairs.map((pair) => [pair.key, { ...pair, judgments: [], importedLabels: [], failures: [] }]),
  );
  for (const judgment of judgments) byKey.get(judgment.key)?.judgments.push(judgment);
  for (const { key, verdict } of labels) byKey.get(key)?.importedLabels.push(verdict);
  for (const failure of failures) byKey.get(failure.key)?.failures.push(failure);
  return [...byKey.values()];
}
