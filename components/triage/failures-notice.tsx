import Link from "next/link";
import type { ReactNode } from "react";
import type { VersionView } from "@/lib/contracts/version";
import { formatCount, formatList } from "@/lib/contracts/wording";
import { Notice } from "../ui/notice";

export function FailuresNotice({ view: { experiment, version, failures } }: { view: VersionView }): ReactNode {
  if (!failures) return null;
  const { awaiting, confirmed, dismissed } = failures;
  const counts = Object.entries({ "awaiting triage": awaiting, confirmed, dismissed }).filter(([, count]) => count > 0);
  return (
    <Notice tone={confirmed > 0 ? "bad" : awaiting > 0 ? "warn" : "neutral"}>
      Critical failures of the candidate:{" "}
      {formatList(counts.map(([status, count]) => `${formatCount(count)} ${status}`))}.{" "}
      <Link className="link" prefetch={false} href={`/triage/${experiment}?version=${version}`}>
        {awaiting > 0 ? "Triage them" : "Read them"}
      </Link>
    </Notice>
  );
}
