import { type Slice, slicesOf } from "@/lib/contracts/definition";
import { importedKeysOf } from "@/lib/contracts/judge";
import type { ShadowDefinition } from "@/lib/contracts/shadow-definition";
import type { Preference, ShadowAnalysis } from "@/lib/contracts/shadow-record";
import { inBatches, insertRows, type Transaction } from "@/lib/platform/database";
import { disagrees } from "@/lib/rules/calibration";
import { EVIDENCE_DIFFERS } from "@/lib/rules/pair-classes";
import { familySize } from "@/lib/rules/planning";
import { checkSegments } from "@/lib/rules/quality/segment-check";
import {
  checkCoverage,
  checkRaters,
  checkRejections,
  checkShadowData,
  hasTooManyAbstentions,
} from "@/lib/rules/quality/shadow-checks";
import { recommendShadow } from "@/lib/rules/recommend-shadow";
import { reviewBoundary } from "@/lib/rules/review-looks";
import { viewOfJudge } from "@/lib/rules/verdicts";
import { criticalValue } from "@/lib/stats/distributions";
import { loadPopulation } from "../lifecycle/population";
import { calibrateJudge } from "./shadow-calibration";
import { measureFailures } from "./shadow-failures";
import { measureFeedback } from "./shadow-feedback";
import { describeFork } from "./shadow-fork";
import { importedLabels, queueLabels } from "./shadow-labels";
import { measureOperations } from "./shadow-operations";
import { type LabelledPair, labelsIn, preferenceOf } from "./shadow-preference";
import { measureReviewers } from "./shadow-reviewers";
import { tallyImportedVerdicts, tallyLabels, tallyPairs, tallyRuns } from "./shadow-tallies";

async function coverageOf(tx: Transaction, versionId: string): Promise<ShadowAnalysis["coverage"]> {
  const [row] = await tx.$queryRaw<{ from: Date; to: Date; days: number; hours: number }[]>`
    SELECT min(time) AS from, max(time) AS to, count(DISTINCT time::date)::int AS days,
      count(DISTINCT date_part('hour', time))::int AS hours
    FROM active_pair WHERE version_id = ${versionId}::uuid AND state <> 'excluded' HAVING count(time) > 0`;
  return row ? { ...row, from: row.from.toISOString(), to: row.to.toISOString() } : null;
}

/** Keeps each label beside its pair, so that reading disagreements and trying a new judge need no second analysis. */
async function storeLabels(tx: Transaction, versionId: string, pairs: LabelledPair[], judges: string[]): Promise<void> {
  const rows = pairs.flatMap(({ id, label, judgments }) => {
    if (!label) return [];
    const { outcome, score, inclusion } = label;
    const disagreeing = judges.filter((key) => outcome !== "abstain" && disagrees(viewOfJudge(judgments, key), score));
    return { pair_id: id, version_id: versionId, outcome, score, inclusion, disagreeing_judges: disagreeing };
  });
  for (const batch of inBatches(rows, 10_000)) await insertRows(tx, "pair_label", batch);
}

/** With `look`, it is a trial run on the labels up to that look, and stores nothing. */
export async function analyseShadow(
  tx: Transaction,
  versionId: string,
  definition: ShadowDefinition,
  cutoff: Date,
  look?: number,
): Promise<ShadowAnalysis> {
  const { alpha } = definition.plan;
  const z = criticalValue(alpha);
  const slices = slicesOf(definition);
  const judgeKeys = definition.judges.map(({ key }) => key);
  const importedJudges = importedKeysOf(definition.judges);
  const { looks = 1 } = definition.review;
  const usesQueue = definition.review.source === "queue";

  const population = await loadPopulation(tx, versionId, definition);
  const labelling = usesQueue ? await queueLabels(tx, versionId, looks, look) : importedLabels(population, cutoff);
  const abstentions = [...labelling.byPair.values()].filter(({ outcome }) => outcome === "abstain").length;
  const distrustsAbstentions = hasTooManyAbstentions({ abstentions, labels: labelling.byPair.size });
  const pairs: LabelledPair[] = population
    .filter(({ state }) => state !== "excluded")
    .map((pair) => {
      const label = labelling.byPair.get(pair.id);
      const isUnknown = distrustsAbstentions && label?.outcome === "abstain";
      return { ...pair, label, unknownAt: isUnknown ? label.inclusion : labelling.skipped.get(pair.id) };
    });

  const dataChecks = checkShadowData(definition, {
    pairs: pairs.length,
    unknown: pairs.filter(({ state }) => state === "unknown").length,
    corrupted: pairs.filter(({ state }) => state === "corrupted").length,
    abstentions,
    labels: labelling.byPair.size,
    skipped: labelling.skipped.size,
    plannedLabels: labelling.planned,
    earlyLook: labelling.earlyLook,
    masked: labelling.masked,
  });
  const isTrusted = dataChecks.every(({ status }) => status !== "fail");
  const progress = { read: labelling.byPair.size + labelling.skipped.size, items: labelling.planned, looks };
  const preference = (among: LabelledPair[], judges: string[], slice: Slice | null = null): Preference => {
    if (!isTrusted) return { status: "withheld", labels: labelsIn(among) };
    const share = alpha / familySize(definition, slice);
    return preferenceOf(among, judges, share, reviewBoundary(progress, share));
  };
  const segments = slices.map((slice) => {
    const members = pairs.filter(({ attributes }) => attributes[slice.attribute] === slice.value);
    return { ...slice, pairs: members.length, preference: preference(members, judgeKeys, slice) };
  });

  const calibrations = [];
  if (isTrusted) {
    for (const run of await tx.judgeRun.findMany({ where: { versionId }, orderBy: { id: "asc" } }))
      calibrations.push(await calibrateJudge(tx, run, pairs, { slices, z, now: cutoff }));
    if (!look) await storeLabels(tx, versionId, pairs, judgeKeys);
  }
  const judges = calibrations.map(({ report }) => report);
  const reviewers = measureReviewers(labelling, z);
  const coverage = await coverageOf(tx, versionId);
  const fork = await describeFork(tx, versionId);
  const feedback = await measureFeedback(tx, versionId, definition);
  const operations = isTrusted
    ? await measureOperations(tx, versionId, pairs.length, z)
    : { operations: {}, levels: {}, tallies: [] };

  const evidence: Omit<ShadowAnalysis, "recommendation"> = {
    kind: "shadow",
    definition,
    ...operations,
    ...feedback,
    ...fork,
    ...reviewers,
    ...(await measureFailures(tx, versionId, definition, pairs)),
    checks: [
      ...dataChecks,
      ...checkRejections(fork.fork),
      checkCoverage(coverage),
      ...checkRaters(judges, reviewers),
      ...checkSegments(segments.map((slice) => ({ ...slice, size: slice.pairs }))),
    ],
    tallies: [
      ...fork.tallies,
      tallyPairs(population),
      ...(isTrusted ? [tallyLabels(pairs)] : []),
      ...calibrations.flatMap(({ tallies }) => tallies),
      ...(await tallyRuns(tx, versionId)),
      ...labelling.tallies,
      ...operations.tallies,
      ...feedback.tallies,
      ...(await tallyImportedVerdicts(tx, versionId, importedJudges)),
    ],
    pairs: population.length,
    units: new Set(pairs.map(({ unit }) => unit)).size,
    fullSystem: pairs.some(({ attributes }) => attributes[EVIDENCE_DIFFERS]),
    coverage,
    preference: preference(pairs, judgeKeys),
    humanOnlyPreference: preference(pairs, []),
    judges,
    segments,
    sample: pairs.flatMap(({ key, label }) =>
      label && usesQueue
        ? [{ pair: key, inclusion: label.inclusion, verdicts: label.verdicts, score: label.score }]
        : [],
    ),
  };
  return { ...evidence, recommendation: recommendShadow(evidence) };
}
