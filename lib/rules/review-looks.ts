import { criticalValue } from "@/lib/stats/distributions";
import { spendingBoundaries } from "@/lib/stats/sequential";

/** How many items, from the front of the queue, a look reads. */
export function sizeAtLook(items: number, look: number, looks: number): number {
  return Math.ceil((items * look) / looks);
}

/** The critical value once `read` of the queue's `items` count. A review cut short spends only what it has earned. */
export function reviewBoundary(
  { read, items, looks }: { read: number; items: number; looks: number },
  alpha: number,
): number {
  if (looks === 1 || read === 0) return criticalValue(alpha);
  const earlier = Array.from({ length: looks }, (_, index) => sizeAtLook(items, index + 1, looks)).filter(
    (size) => size < read,
  );
  const information = [...new Set(earlier), read].map((size) => size / items);
  return spendingBoundaries(information, alpha, read === items).at(-1)!;
}
