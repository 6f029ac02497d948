import { type Slice, slicesOf } from "@/lib/contracts/definition";
import type { ShadowDefinition } from "@/lib/contracts/shadow-definition";
import type { Tally } from "@/lib/contracts/record-parts";
import type { Preference, ShadowAnalysis } from "@/lib/contracts/shadow-record";
import type { Transaction } from "@/lib/platform/database";
import type { PairState } from "@/lib/rules/answers";
import { familySize } from "@/lib/rules/planning";
import { recommendShadow } from "@/lib/rules/recommend-shadow";
import { checkSegments } from "@/lib/rules/quality/segment-check";
import { checkRaters, checkShadowData } from "@/lib/rules/quality/shadow-checks";
import { tally } from "@/lib/rules/quality/tallies";
import { loadPopulation } from "../lifecycle/population";
import { calibrateJudge, reviewerAlpha } from "./shadow-calibration";
import { type HumanLabel, importedLabels, queueLabels } from "./shadow-labels";
import { measureOperations } from "./shadow-operations";
import { type LabelledPair, labelsIn, preferenceOf } from "./shadow-preference";

const PAIR_STATES: Record<PairState, string> = {
  reviewable: "Both answered, differently",
  identical: "Identical answers: a tie",
  candidate_failed: "The candidate failed: a loss",
  production_failed: "Production failed: a win",
  both_failed: "Both failed: a tie",
  unknown: "A run never reported",
  excluded: "Excluded, or not eligible",
};

const LABEL_OUTCOMES: Record<HumanLabel["outcome"], string> = {
  candidate: "Candidate preferred",
  production: "Production preferred",
  tie: "Tie",
  abstain: "Abstained",
  split: "Split, with nobody left to ask",
};

function tallyLabels(pairs: LabelledPair[]): Tally {
  const labels = pairs.flatMap(({ label, weight }) =>
    label ? [{ state: label.outcome, weight: weight / label.inclusion }] : [],
  );
  return tally("labels", "Labelled pairs", LABEL_OUTCOMES, labels);
}

async function tallyImportedVerdicts(tx: Transaction, versionId: string, judges: string[]): Promise<Tally[]> {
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
    undeclared: "From a judge that the plan does not name",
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

export async function analyseShadow(
  tx: Transaction,
  versionId: string,
  definition: ShadowDefinition,
  cutoff: Date,
): Promise<ShadowAnalysis> {
  const { alpha } = definition.plan;
  const judgeKeys = definition.judges.map(({ key }) => key);
  const usesQueue = definition.review.source === "queue";

  const population = await loadPopulation(tx, versionId);
  const labelling = usesQueue ? await queueLabels(tx, versionId) : importedLabels(population, cutoff);
  const pairs: LabelledPair[] = population
    .filter(({ state }) => state !== "excluded")
    .map((pair) => ({ ...pair, label: labelling.byPair.get(pair.id) }));

  const dataChecks = checkShadowData(definition, {
    pairs: pairs.length,
    unknown: pairs.filter(({ state }) => state === "unknown").length,
    labels: labelling.byPair.size,
    plannedLabels: labelling.planned,
    masked: labelling.masked,
  });
  const isTrusted = dataChecks.every(({ status }) => status !== "fail");
  const preference = (among: LabelledPair[], judges: string[], slice: Slice | null = null): Preference =>
    isTrusted
      ? preferenceOf(among, judges, alpha / familySize(definition, slice))
      : { status: "withheld", labels: labelsIn(among) };
  const judges = isTrusted ? judgeKeys.map((key) => calibrateJudge(key, pairs, alpha, cutoff)) : [];
  const agreement = reviewerAlpha(pairs);
  const segments = slicesOf(definition).map((slice) => {
    const members = pairs.filter(({ attributes }) => attributes[slice.attribute] === slice.value);
    return { ...slice, pairs: members.length, preference: preference(members, judgeKeys, slice) };
  });
  const measured = isTrusted ? await measureOperations(tx, versionId, definition, pairs.length) : null;

  const evidence: Omit<ShadowAnalysis, "recommendation"> = {
    kind: "shadow",
    definition,
    checks: [
      ...dataChecks,
      ...checkRaters(judges, agreement),
      ...checkSegments(segments.map((slice) => ({ ...slice, size: slice.pairs }))),
    ],
    tallies: [
      tally("pairs", "Pairs", PAIR_STATES, population),
      ...(isTrusted ? [tallyLabels(pairs)] : []),
      ...labelling.tallies,
      ...(measured?.tallies ?? []),
      ...(await tallyImportedVerdicts(tx, versionId, judgeKeys)),
    ],
    pairs: population.length,
    units: new Set(pairs.map(({ unit }) => unit)).size,
    preference: preference(pairs, judgeKeys),
    humanOnlyPreference: preference(pairs, []),
    judges,
    reviewerAlpha: agreement,
    segments,
    operations: measured?.operations ?? {},
    sample: pairs.flatMap(({ key, label }) =>
      label && usesQueue
        ? [{ pair: key, inclusion: label.inclusion, verdicts: label.verdicts, score: label.score }]
        : [],
    ),
  };
  return { ...evidence, recommendation: recommendShadow(evidence) };
}
