import type { ReactNode } from "react";
import type { Report } from "@/lib/contracts/results";
import { formatTime } from "@/lib/contracts/wording";
import { recordPage } from "../paths";
import { Card } from "../ui/card";
import { LinkRow } from "../ui/link-row";

export function LookList({ report: { record, looks } }: { report: Report }): ReactNode {
  const others = looks.filter(({ digest }) => digest !== record.seal.digest);
  if (others.length === 0) return null;
  return (
    <Card flush title="Other records of this version" hint="Each look is sealed on its own.">
      <ul className="divide-y">
        {others.map(({ number, digest, sealedAt }) => (
          <LinkRow
            key={digest}
            href={recordPage(digest)}
            title={`Look ${number}`}
            detail={`Sealed ${formatTime(sealedAt)}`}
          />
        ))}
      </ul>
    </Card>
  );
}
