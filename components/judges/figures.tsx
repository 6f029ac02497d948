import type { ReactNode } from "react";
import type { Interval } from "@/lib/contracts/primitives";
import { formatValue } from "@/lib/contracts/wording";
import { Badge } from "../ui/badge";

export function judgePage(digest: string): string {
  return `/judges/${digest.replace("sha256:", "")}`;
}

export function formatShare(share: number | null): string {
  return share === null ? "–" : formatValue(share, "share");
}

/** For kappa and slopes, where a third digit would claim too much. */
export function Coefficient({ interval }: { interval: Interval | null }): ReactNode {
  if (!interval) return "–";
  const [estimate, lower, upper] = [interval.estimate, interval.lower, interval.upper].map((value) =>
    value.toFixed(2).replace("-", "−"),
  );
  return (
    <>
      <span className="font-medium">{estimate}</span>{" "}
      <span className="text-muted block text-xs">
        {lower} to {upper}
      </span>
    </>
  );
}

export function CurrencyBadge({ current }: { current: boolean }): ReactNode {
  return <Badge tone={current ? "good" : "warn"}>{current ? "Current" : "Not current"}</Badge>;
}
