import type { ReactNode } from "react";
import type { VersionLine } from "@/lib/contracts/version";
import { formatTime } from "@/lib/contracts/wording";
import { recordPage, versionPage } from "../paths";
import { ActionBadge, KIND_NAMES, StateBadge } from "../status";
import { LinkRow } from "../ui/link-row";

function Standing({ state, record, decision }: VersionLine): ReactNode {
  if (decision) return <ActionBadge prefix="Decided:" {...decision} />;
  return record ? <ActionBadge prefix="Recommends:" action={record.action} /> : <StateBadge state={state} />;
}

/** With `toRecords`, a version that has a record shows its sentence and leads straight to it. */
export function VersionList({ lines, toRecords }: { lines: VersionLine[]; toRecords?: boolean }): ReactNode {
  return (
    <ul className="divide-y">
      {lines.map((line) => {
        const record = toRecords ? line.record : null;
        const place = `${KIND_NAMES[line.kind]} · ${line.experiment} · version ${line.version} · ${formatTime(line.updatedAt)}`;
        return (
          <LinkRow
            key={versionPage(line)}
            href={record ? recordPage(record.digest) : versionPage(line)}
            title={line.title}
            detail={record?.summary ?? place}
          >
            <Standing {...line} />
          </LinkRow>
        );
      })}
    </ul>
  );
}
