import { after } from "@/lib/contracts/primitives";
import type { Version, Wait } from "@/lib/contracts/version";
import type { Transaction } from "@/lib/platform/database";
import { countFailures } from "./failures";
import { awaitsHalves, stopConditionOf } from "./forks";

const TRIAGE_TIME = "7d";

async function isJudged(tx: Transaction, { id: versionId, definition }: Version): Promise<boolean> {
  if (definition.kind !== "shadow") return true;
  return (await tx.judgeRun.count({ where: { versionId, finishedAt: { not: null } } })) === definition.judges.length;
}

/** What a stopped version still needs before its record can be sealed. Each wait has a time limit. */
export async function waitOf(tx: Transaction, version: Version, now: Date): Promise<Wait | null> {
  if (await awaitsHalves(tx, version.id)) return "halves";
  if (!(await isJudged(tx, version))) return "judges";
  const queue = await tx.reviewQueue.findUnique({ where: { versionId: version.id } });
  if (queue && !queue.unblindedAt) return "review";

  // One confirmed failure, or a safety stop, settles the matter, so the rest need not hold the record up.
  const failures = await countFailures(tx, version.id);
  const isOpen = !version.triageSkipped && now < after(queue?.closedAt ?? version.stoppedAt!, TRIAGE_TIME);
  const isSettled = failures?.confirmed || (await stopConditionOf(tx, version.id));
  return isOpen && failures?.awaiting && !isSettled ? "triage" : null;
}
