import { ShieldCheck } from "lucide-react";
import type { ReactNode } from "react";
import type { SealedRecord } from "@/lib/contracts/record";
import { formatTime, plural } from "@/lib/contracts/wording";
import { Badge } from "../ui/badge";
import { Card } from "../ui/card";
import { Code } from "../ui/code";
import { Facts } from "../ui/facts";

export function SealCard({ record, isIntact }: { record: SealedRecord; isIntact: boolean }): ReactNode {
  const verified = (
    <Badge tone="good">
      <ShieldCheck /> Signature verified
    </Badge>
  );
  return (
    <Card
      title="Seal"
      hint="This page shows what was computed once, and signed. Nobody can recompute it."
      aside={isIntact && verified}
    >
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
          Stopped: formatTime(record.look.cutoff),
          Sealed: formatTime(record.sealedAt),
          "Plan digest": <Code>{record.definitionDigest}</Code>,
          "Record digest": <Code>{record.seal.digest}</Code>,
        }}
      />
    </Card>
  );
}
