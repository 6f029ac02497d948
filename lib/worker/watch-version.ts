import { takeVitals } from "@/lib/stages/analysis/take-vitals";
import { tendFork } from "@/lib/stages/forks/tend-fork";
import { actOnVitals } from "@/lib/stages/watch/act-on-vitals";

/** One round of watching a live version. It does nothing to one that has stopped. */
export async function watchVersion(versionId: string, now: Date = new Date()): Promise<void> {
  await tendFork(versionId, now);
  const vitals = await takeVitals(versionId, now);
  if (vitals) await actOnVitals(versionId, vitals, now);
}
