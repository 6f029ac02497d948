import { takeVitals } from "@/lib/stages/analysis/take-vitals";
import { actOnVitals } from "@/lib/stages/watch/act-on-vitals";

/** One round of watching a live version. It does nothing to one that has stopped. */
export async function watchVersion(versionId: string, now: Date = new Date()): Promise<void> {
  const vitals = await takeVitals(versionId, now);
  if (vitals) await actOnVitals(versionId, vitals, now);
}
