import type { ReactNode } from "react";
import type { Queue } from "@/lib/contracts/review";
import { formatCount, plural } from "@/lib/contracts/wording";
import { LinkRow } from "../ui/link-row";
import { Badge } from "../ui/badge";

export function QueueList({ queues }: { queues: Queue[] }): ReactNode {
  return (
    <ul className="divide-y">
      {queues.map(({ id, name, pairs, reviewed, yours, waiting }) => (
        <LinkRow
          key={id}
          href={`/review/${id}`}
          title={name}
          detail={`${formatCount(reviewed)} of ${plural(pairs, "pair")} reviewed · ${formatCount(yours)} by you`}
        >
          <Badge tone={waiting > 0 ? "accent" : "neutral"}>
            {waiting > 0 ? `${formatCount(waiting)} waiting` : "None left for you"}
          </Badge>
        </LinkRow>
      ))}
    </ul>
  );
}
