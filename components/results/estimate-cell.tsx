import type { ReactNode } from "react";
import type { Interval } from "@/lib/contracts/primitives";
import { formatRange, formatValue, type Scale } from "@/lib/contracts/wording";

export function EstimateCell({ interval, scale }: { interval: Interval | null; scale: Scale }): ReactNode {
  if (!interval) return "–";
  return (
    <>
      <span className="font-medium">{formatValue(interval.estimate, scale)}</span>{" "}
      <span className="text-muted block text-xs">{formatRange(interval, scale)}</span>
    </>
  );
}
