import type { AbDefinition } from "@/lib/contracts/ab-definition";
import type { Health } from "@/lib/contracts/health";
import { after } from "@/lib/contracts/primitives";
import { formatList, formatTime } from "@/lib/contracts/wording";

/** More users are not enrolled while an abort rule is this far on its way. */
const WORRYING_PROGRESS = 0.5;

export type RampPosition = { stage: number; stageSince: Date };

export function hasFurtherStage({ ramp }: AbDefinition, { stage }: RampPosition): boolean {
  return stage < ramp.length - 1;
}

/** Completes "The ramp waits for …". Null when it may move on: its hold is over, and the data is fresh and clean. */
export function whatRampWaitsFor(
  { ramp }: AbDefinition,
  { stage, stageSince }: RampPosition,
  { checks, events, aborts }: Pick<Health, "checks" | "events" | "aborts">,
  now: Date,
): string | null {
  const holdEnd = after(stageSince, ramp[stage]!.hold!);
  if (now < holdEnd) return `its hold to end, on ${formatTime(holdEnd)}`;

  const failed = checks.find(({ status }) => status === "fail");
  if (failed) return `the “${failed.title}” check to pass`;

  const silent = events.filter(
    ({ isGuard, isFresh, lastAt }) => isGuard && !(isFresh && new Date(lastAt!) >= stageSince),
  );
  if (silent.length > 0) {
    return `every arm to send ${formatList(silent.map(({ event }) => event))} in this stage. Send a 0 when there is no incident`;
  }
  const worrying = aborts.find(({ progress }) => progress >= WORRYING_PROGRESS);
  return worrying ? `the abort rule on ${worrying.metric} to calm down` : null;
}
