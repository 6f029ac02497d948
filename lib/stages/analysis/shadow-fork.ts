import { FORK_STEPS } from "@/lib/contracts/forks";
import type { ShadowAnalysis } from "@/lib/contracts/shadow-record";
import type { Transaction } from "@/lib/platform/database";
import { tally } from "@/lib/rules/quality/tallies";
import { countSteps } from "../lifecycle/forks";

/** How a live shadow's collection went. Imported traffic has none of this. */
export async function describeFork(
  tx: Transaction,
  versionId: string,
): Promise<Pick<ShadowAnalysis, "fork" | "tallies">> {
  const fork = await tx.fork.findUnique({ where: { versionId } });
  if (!fork) return { fork: null, tallies: [] };
  const steps = Object.entries(await countSteps(tx, versionId)).map(([state, count]) => ({
    state: state as keyof typeof FORK_STEPS,
    count,
  }));
  const requests = tally("requests", "Requests that the application reported", FORK_STEPS, steps);
  return {
    fork: {
      endedAsPlanned: fork.endedAsPlanned,
      stopCondition: fork.stopCondition,
      rejected: await tx.refusedEvent.count({ where: { versionId } }),
    },
    tallies: requests.total > 0 ? [requests] : [],
  };
}
