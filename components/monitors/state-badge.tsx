import { BellRing, Check, CircleDashed, CircleOff, Hourglass, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import type { MonitorState, Point } from "@/lib/contracts/monitors";
import { Badge } from "../ui/badge";

export const STATE_LOOKS = {
  firing: { name: "Firing", tone: "bad", Icon: BellRing },
  breached: { name: "Past the threshold", tone: "bad", Icon: TriangleAlert },
  within: { name: "Within the threshold", tone: "good", Icon: Check },
  too_few: { name: "Too little data", tone: "neutral", Icon: CircleDashed },
  no_data: { name: "No data", tone: "warn", Icon: CircleOff },
  waiting: { name: "Not measured yet", tone: "neutral", Icon: Hourglass },
  unwatched: { name: "Not being measured", tone: "warn", Icon: TriangleAlert },
} as const;

export function MonitorBadge({ state }: { state: MonitorState | Point["state"] }): ReactNode {
  const { name, tone, Icon } = STATE_LOOKS[state];
  return (
    <Badge tone={tone}>
      <Icon /> {name}
    </Badge>
  );
}
