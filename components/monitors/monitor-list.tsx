import type { ReactNode } from "react";
import { describeLatest, titleOf } from "@/lib/contracts/monitor-sentences";
import type { MonitorSummary } from "@/lib/contracts/monitors";
import { LinkRow } from "../ui/link-row";
import { MonitorBadge } from "./state-badge";

export function MonitorList({ monitors }: { monitors: MonitorSummary[] }): ReactNode {
  return (
    <ul aria-label="Monitors" className="divide-y">
      {monitors.map((monitor) => (
        <LinkRow
          key={monitor.definition.key}
          href={`/monitors/${monitor.definition.key}`}
          title={titleOf(monitor.definition)}
          detail={monitor.openAlert?.cause ?? describeLatest(monitor)}
        >
          <MonitorBadge state={monitor.state} />
        </LinkRow>
      ))}
    </ul>
  );
}
