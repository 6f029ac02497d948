import { sealRecord } from "@/lib/stages/analysis/seal-record";
import { drawSample } from "@/lib/stages/blinding/draw-sample";
import { closeReviewIfDone } from "@/lib/stages/review/close-review";
import { unblindFlags } from "@/lib/stages/blinding/unblind-flags";
import { startJudging } from "@/lib/stages/judge/start-judging";

/** Takes a version as far as it can go. Each step does nothing when it is done already or not yet due. */
export async function advanceVersion(versionId: string, now: Date = new Date()): Promise<void> {
  await startJudging(versionId, now);
  await drawSample(versionId, now);
  await closeReviewIfDone(versionId, now);
  await unblindFlags(versionId, now);
  await sealRecord(versionId, now);
}
