import { measureMonitor } from "@/lib/stages/analysis/measure-monitor";
import { judgeMonitor } from "@/lib/stages/monitors/judge-monitor";

/** One round of a monitor. It does nothing to one that has been removed. */
export async function watchMonitor(key: string, now: Date = new Date()): Promise<void> {
  await measureMonitor(key, now);
  await judgeMonitor(key, now);
}
