import { ShieldCheck } from "lucide-react";
import type { ReactNode } from "react";
import type { Report } from "@/lib/contracts/results";
import { ACTION_NAMES, formatTime, plural } from "@/lib/contracts/wording";
import { Badge } from "../ui/badge";
import { Card } from "../ui/card";
import { Code } from "../ui/code";
import { Facts } from "../ui/facts";

export function SealCard({ report, address }: { report: Report; address: string }): ReactNode {
  const { record, decisions, whySealIsBroken } = report;
  const verified = (
    <Badge tone="good">
      <ShieldCheck /> Signature verified
    </Badge>
  );
  return (
    <>
      <Card title="Who and when">
        <Facts
          facts={{
            "Written by": record.editors.join(", "),
            "Approved by": record.approvals.map(({ by, at }) => `${by}, ${formatTime(at)}`).join("\n"),
            Launched: formatTime(record.launchedAt),
            Files: record.imports
              .map(
                ({ file, rows, kind, by, withdrawn }) =>
                  `${file}: ${plural(rows, "row")} of ${kind}, by ${by}${withdrawn ? " (withdrawn)" : ""}`,
              )
              .join("\n"),
            "Cut off": formatTime(record.look.cutoff),
            "Decided by": decisions
              .map(
                ({ by, at, action, variant, final }) =>
                  `${by}, ${formatTime(at)}: ${final ? "" : "proposed to "}${ACTION_NAMES[action].toLowerCase()} ${variant ?? ""}`,
              )
              .join("\n"),
          }}
        />
      </Card>
      <Card
        title="Seal"
        hint="This page shows what was computed once, and signed. Nobody can recompute it."
        aside={!whySealIsBroken && verified}
      >
        <Facts
          facts={{
            Sealed: formatTime(record.sealedAt),
            "Plan digest": <Code>{record.definitionDigest}</Code>,
            "Record digest": <Code>{record.seal.digest}</Code>,
            "Permanent address": (
              <a className="link" href={address}>
                {address}
              </a>
            ),
          }}
        />
      </Card>
    </>
  );
}
