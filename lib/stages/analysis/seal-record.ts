import type { AbAnalysis } from "@/lib/contracts/ab-record";
import { type Provenance, RecordBody } from "@/lib/contracts/record";
import type { ShadowAnalysis } from "@/lib/contracts/shadow-record";
import type { Version } from "@/lib/contracts/version";
import { audit } from "@/lib/platform/audit";
import { db, LONG_WORK, takeLock, type Transaction } from "@/lib/platform/database";
import { seal } from "@/lib/platform/seal";
import { settings } from "@/lib/platform/settings";
import { moveVersion } from "../lifecycle/change-version";
import { lockExperiment, versionById } from "../lifecycle/find-version";
import { firedAborts, isLaunchedAb } from "../lifecycle/live-runs";
import { waitOf } from "../lifecycle/waits";
import { dueLook } from "./ab-schedule";
import { analyseAb } from "./analyse-ab";
import { analyseShadow } from "./analyse-shadow";
import { provenanceOf } from "./provenance";

type Analysis = (AbAnalysis | ShadowAnalysis) & Pick<Provenance, "look" | "retrospective">;

function awaitsRecord({ state }: Version): boolean {
  return state === "running" || state === "stopped";
}

async function analyseIfDue(tx: Transaction, version: Version, now: Date): Promise<Analysis | null> {
  const { id: versionId, definition, stoppedAt } = version;
  if (isLaunchedAb(version)) {
    const look = await dueLook(tx, version, now);
    return look && analyseAb(tx, version, look);
  }
  if (definition.kind !== "shadow" || !stoppedAt || (await waitOf(tx, version, now))) return null;
  const queue = await tx.reviewQueue.findUnique({ where: { versionId } });
  return {
    ...(await analyseShadow(tx, versionId, definition, queue?.closedAt ?? stoppedAt)),
    look: { number: 1, final: true, cutoff: stoppedAt.toISOString() },
    retrospective: definition.traffic === "imported",
  };
}

/** Returns whether another look may be due. */
async function sealNextLook(tx: Transaction, versionId: string, now: Date): Promise<boolean> {
  await takeLock(tx, `advance:${versionId}`);
  await tx.$executeRaw`SET LOCAL work_mem = '64MB'`;
  const analysed = await versionById(tx, versionId);
  const analysis = awaitsRecord(analysed) && (await analyseIfDue(tx, analysed, now));
  if (!analysis) return false;

  // An analysis takes time, in which the version may have been archived or aborted.
  await lockExperiment(tx, analysed.key);
  const version = await versionById(tx, versionId);
  if (!awaitsRecord(version)) return false;
  if (analysis.kind === "ab" && (await firedAborts(tx, versionId)).length > analysis.aborts.length) return true;

  // Parsing refuses NaN and stray fields, which could never be put right once sealed.
  const body = RecordBody.parse({ ...(await provenanceOf(tx, version, now)), ...analysis });
  await takeLock(tx, "records");
  const previous = await tx.record.findFirst({ orderBy: { id: "desc" }, select: { digest: true } });
  const record = seal(body, previous?.digest ?? null, settings().DOCKET_SIGNING_KEY);

  const { digest } = record.seal;
  const { action, summary } = record.recommendation;
  const { number: look, final } = record.look;
  const document = JSON.stringify(record);
  await tx.record.create({ data: { versionId, look, final, digest, document, action, summary, sealedAt: now } });
  if (final && version.state === "running") await moveVersion(tx, version, "stopped", { stoppedAt: now });
  if (final) await moveVersion(tx, version, "analyzed");
  const interim = final ? {} : { interimLook: look };
  await audit(tx, null, { type: "record.sealed", version, digest, previous: record.seal.previous, action, ...interim });
  return !final;
}

/** Seals a record for each look that is due, in order. It does so once, however many workers try. */
export async function sealRecord(versionId: string, now: Date = new Date()): Promise<void> {
  while (await db.$transaction((tx) => sealNextLook(tx, versionId, now), LONG_WORK));
}
