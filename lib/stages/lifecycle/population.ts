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
};

/** The pairs that a stop has frozen. The sample is drawn from them, and the record speaks of them. */
export async function loadPopulation(tx: Transaction, versionId: string): Promise<PopulationPair[]> {
  type Keyed<Fields> = (Fields & { key: string })[];
  const pairs = await tx.$queryRaw<Omit<PopulationPair, "judgments" | "importedLabels">[]>`
    SELECT id::text, key, unit, weight, attributes, state,
      production_length AS "productionLength", candidate_length AS "candidateLength"
    FROM active_pair WHERE version_id = ${versionId}::uuid ORDER BY key`;
  const judgments = await tx.$queryRaw<Keyed<Judgment>>`
    SELECT key, judge, first, verdict FROM active_judgment WHERE version_id = ${versionId}::uuid`;
  const labels = await tx.$queryRaw<Keyed<{ verdict: HumanVerdict }>>`
    SELECT key, verdict FROM active_label WHERE version_id = ${versionId}::uuid`;

  const byKey = new Map<string, PopulationPair>(
    pairs.map((pair) => [pair.key, { ...pair, judgments: [], importedLabels: [] }]),
  );
  for (const judgment of judgments) byKey.get(judgment.key)?.judgments.push(judgment);
  for (const { key, verdict } of labels) byKey.get(key)?.importedLabels.push(verdict);
  return [...byKey.values()];
}
