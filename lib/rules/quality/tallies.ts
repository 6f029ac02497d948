import type { Tally } from "@/lib/contracts/record-parts";
import { sum } from "@/lib/stats/arithmetic";

/** The most of a denominator that may be faulty or missing while the rest still speaks for it. */
export const TOLERATED_SHARE = 0.01;

type Counted<State> = { state: State; count?: number; weight?: number };

/** Counts items into named states. The total is that of the items, so none can go missing between the states. */
export function tally<State extends string>(
  key: string,
  title: string,
  labels: Record<State, string>,
  items: Counted<State>[],
): Tally {
  const countOf = ({ count = 1 }: Counted<State>): number => count;
  const totalWeight = sum(items, ({ weight = 0 }) => weight);
  const states = Object.entries<string>(labels).map(([state, label]) => {
    const members = items.filter((item) => item.state === state);
    const weighted = totalWeight > 0 ? { weighted: sum(members, ({ weight = 0 }) => weight) / totalWeight } : {};
    return { key: state, label, count: sum(members, countOf), ...weighted };
  });
  return { key, title, total: sum(items, countOf), states };
}
