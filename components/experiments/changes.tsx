import Link from "next/link";
import type { ReactNode } from "react";
import type { Comparison, FieldChange } from "@/lib/contracts/version";
import { plural } from "@/lib/contracts/wording";
import { Card } from "../ui/card";
import { MarkedText } from "../ui/marked-text";

function partsOf({ before, after, words }: FieldChange): NonNullable<FieldChange["words"]> {
  if (words) return words;
  const removed = { text: before || '""', change: "removed" } as const;
  const added = { text: after || '""', change: "added" } as const;
  if (before === null) return [added];
  return after === null ? [removed] : [removed, { text: " → ", change: "same" }, added];
}

export function Changes({
  comparisons,
  against,
  page,
}: {
  comparisons: Comparison[];
  against: string | undefined;
  page: string;
}): ReactNode {
  const shown = comparisons.find((comparison) => comparison.against === against) ?? comparisons[0];
  if (!shown) return null;
  const other = comparisons.find((comparison) => comparison !== shown);
  const switcher = other && (
    <Link className="link" prefetch={false} href={`${page}&against=${other.against}`}>
      {other.label}
    </Link>
  );

  return (
    <Card title="What changed" hint={`${shown.label}: ${plural(shown.changes.length, "field")}.`} aside={switcher}>
      <dl className="space-y-3">
        {shown.changes.map((change) => (
          <div key={JSON.stringify(change.path)} className="space-y-1">
            <dt className="text-xs font-medium wrap-anywhere">{change.path.join(" › ")}</dt>
            <dd>
              <MarkedText parts={partsOf(change)} />
            </dd>
          </div>
        ))}
      </dl>
    </Card>
  );
}
