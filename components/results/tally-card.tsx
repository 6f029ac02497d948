import type { ReactNode } from "react";
import type { Tally } from "@/lib/contracts/record-parts";
import { formatCount, formatValue } from "@/lib/contracts/wording";
import { Card } from "../ui/card";
import { Table } from "../ui/table";

export function TallyCard({ title, total, states }: Omit<Tally, "key">): ReactNode {
  const isWeighted = states.some(({ weighted }) => weighted !== undefined);
  return (
    <Card flush title={title} hint={`${formatCount(total)} in all.`}>
      <Table
        caption={title}
        columns={["State", "Count", ...(isWeighted ? ["Share of traffic"] : [])]}
        figures={isWeighted ? 2 : 1}
        rows={states.map(({ label, count, weighted = 0 }) => [
          label,
          formatCount(count),
          ...(isWeighted ? [formatValue(weighted, "share")] : []),
        ])}
      />
    </Card>
  );
}
