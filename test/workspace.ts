import { addPerson } from "@/lib/accounts/people";
import { ImportOptions } from "@/lib/contracts/imports";
import { db } from "@/lib/platform/database";
import { approveVersion } from "@/lib/stages/experiments/approve-version";
import { saveDraft } from "@/lib/stages/experiments/save-draft";
import { submitVersion } from "@/lib/stages/experiments/submit-version";
import { importFile } from "@/lib/stages/ingest/import-file";
import { launchVersion } from "@/lib/stages/lifecycle/launch-version";
import { stopVersion } from "@/lib/stages/lifecycle/stop-version";
import { readRecordDocument } from "@/lib/stages/results/read-record";
import { claimItems } from "@/lib/stages/review/claim-items";
import { storeVerdict } from "@/lib/stages/review/store-verdict";
import { advanceVersion } from "@/lib/worker/advance-version";
import { jsonl, shadowDefinition } from "./definitions";

let people = 0;
export const person = (...roles) => addPerson(null, { email: `person-${++people}@example.com`, roles });

export const owner = await person("owner");
export const approver = await person("approver");
export const reviewer = await person("reviewer");

/** For `toMatchObject` on a rejection. */
export const refusal = (code) => ({ reason: { code } });

export const draft = (definition, actor = owner) => saveDraft(actor, { source: JSON.stringify(definition) });

export async function submitted(definition) {
  return submitVersion(owner, await draft(definition));
}

export async function approved(definition) {
  const version = await submitted(definition);
  return approveVersion(approver, version, { digest: version.digest, acknowledge: true });
}

export async function launched(definition) {
  return launchVersion(owner, await approved(definition));
}

/** Takes rows, text or bytes. */
export const upload = (version, file, options = {}, actor = owner) =>
  importFile(actor, version, [Array.isArray(file) ? jsonl(file) : file], { ...ImportOptions.parse({}), ...options });

export async function stopped(version) {
  await stopVersion(owner, version);
  await advanceVersion(version.id);
  return version;
}

export async function recordOf(version) {
  await advanceVersion(version.id);
  return JSON.parse(await readRecordDocument(owner, version));
}

/** The record of one definition on some files, each given as rows or as [rows, options]. */
export async function analyse(definition, rows, ...further) {
  const version = await launched(definition);
  await upload(version, rows);
  for (const [file, options] of further) await upload(version, file, options);
  return recordOf(await stopped(version));
}

/** The record of a shadow with one imported label for each pair. */
export function labelledShadow(changes, pairs, verdictOf = () => "candidate") {
  const labels = pairs.map(({ id }, i) => ({ id, reviewer: "r", verdict: verdictOf(i) }));
  return analyse(shadowDefinition({ review: { source: "imported" }, ...changes }), pairs, [labels, { as: "labels" }]);
}

/** A stopped shadow whose queue is open. */
export async function underReview(definition, pairs) {
  const version = await launched(definition);
  await upload(version, pairs);
  await stopped(version);
  const { id: queue } = await db.reviewQueue.findUniqueOrThrow({ where: { versionId: version.id } });
  return { version, queue };
}

export async function review(actor, queue, choose, most = Infinity) {
  const seen = [];
  while (seen.length < most) {
    const { items } = await claimItems(actor, { queue, count: Math.min(50, most - seen.length) });
    if (items.length === 0) break;
    for (const item of items) await storeVerdict(actor, { id: item.id, choice: choose(item) });
    seen.push(...items);
  }
  return seen;
}

export const checkOf = (record, key) => record.checks.find((check) => check.key === key);
export const countsOf = (record, key) =>
  Object.fromEntries(record.tallies.find((tally) => tally.key === key).states.map((state) => [state.key, state.count]));
