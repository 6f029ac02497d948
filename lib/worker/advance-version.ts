import { sealRecord } from "@/lib/stages/analysis/seal-record";
import { drawSample } from "@/lib/stages/blinding/draw-sample";
import { closeReviewIfDone } from "@/lib/stages/review/close-review";

/** Takes a stopped version as far as it can go. Each step does nothing when it is done already or not yet due. */
export async function advanceVersion(versionId: string, now: Date = new Date()): Promise<void> {
  await drawSample(versionId, now);
  await closeReviewIfDone(versionId, now);
  await sealRecord(versionId, now);
}
