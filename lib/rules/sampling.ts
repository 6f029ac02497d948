import { inPriorityOrder, priorityKey, type Ticket } from "@/lib/stats/priority-sample";
import type { JudgeView } from "./verdicts";

const CRITICAL_SIZE = 2;
const CONTESTED_SIZE = 1.5;

/** More would swamp the queue, and triage sees every critical failure anyway. */
export const MOST_MANDATORY = 100;

type Prospect = { weight: number; views: JudgeView[]; isCritical: boolean; checksDisagree: boolean };

/** Labels teach most where the judges hesitate or disagree. */
function isContested(views: JudgeView[]): boolean {
  const hesitates = ({ state, orders }: JudgeView): boolean => state !== "judged" || orders?.first !== orders?.second;
  return views.some(hesitates) || new Set(views.map(({ score }) => score)).size > 1;
}

/** How much likelier than others a pair is to be sampled. Nothing that a reviewer says can enter into it. */
export function sizeOf({ weight, views, isCritical, checksDisagree }: Prospect): number {
  return weight * (isCritical ? CRITICAL_SIZE : checksDisagree || isContested(views) ? CONTESTED_SIZE : 1);
}

/**
 * The `labels` smallest keys, and the mandatory pairs besides. Those get the least size that is sure to be drawn, which
 * scatters them through the queue, where nothing marks them out, and keeps their probability known if it closes early.
 */
export function chooseSample<Entry extends Ticket>(
  ordinary: Entry[],
  mandatory: Entry[],
  labels: number,
): { sample: Entry[]; rest: Entry[] } {
  const ordered = inPriorityOrder(ordinary);
  const rest = ordered.slice(labels);
  const certain = mandatory.map((entry) => (rest[0] ? { ...entry, size: (1 + 1e-9) / priorityKey(rest[0]) } : entry));
  return { sample: inPriorityOrder([...ordered.slice(0, labels), ...certain]), rest };
}

/**
 * How much of the queue counts, if it closed with items open. Only a run from its front is a sample with known
 * probabilities, so an open item either ends the run or is unknown within it. This picks the run that should give the
 * narrowest interval, by the counts alone: no verdict enters into the choice.
 */
export function bestFront(items: ("labelled" | "skipped" | "open")[]): number {
  let [labels, best] = [0, { size: 0, width: Infinity }];
  items.forEach((item, index) => {
    labels += Number(item === "labelled");
    const size = index + 1;
    const width = 2 / Math.sqrt(labels || 1) + (size - labels) / size;
    const isEnd = item !== "open" && (items[size] ?? "open") === "open";
    if (isEnd && width < best.width) best = { size, width };
  });
  return best.size;
}
