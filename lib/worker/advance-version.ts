import { sealRecord } from "@/lib/stages/analysis/seal-record";
import { takeReviewLooks } from "@/lib/stages/analysis/take-review-looks";
import { drawSample } from "@/lib/stages/blinding/draw-sample";
import { unblindFlags } from "@/lib/stages/blinding/unblind-flags";
import { tendFork } from "@/lib/stages/forks/tend-fork";
import { startJudging } from "@/lib/stages/judge/start-judging";
import { erasePairs } from "@/lib/stages/retention/erase-pairs";
import { closeReviewIfDone } from "@/lib/stages/review/close-review";

const STEPS = [
  tendFork,
  erasePairs,
  startJudging,
  drawSample,
  takeReviewLooks,
  closeReviewIfDone,
  unblindFlags,
  sealRecord,
];

/** Takes a version as far as it can go. Each step does nothing when it is done already or not yet due. */
export async function advanceVersion(versionId: string, now: Date = new Date()): Promise<void> {
  for (const step of STEPS) await step(versionId, now);
}
