import type { ReactNode } from "react";
import type { AbAnalysis, Ending } from "@/lib/contracts/ab-record";
import { ACTION_NAMES, formatCount, formatTime, formatValue, nameOf, scalesOf } from "@/lib/contracts/wording";
import { Badge } from "../ui/badge";
import { Card } from "../ui/card";
import { Table } from "../ui/table";
import { EstimateCell } from "./estimate-cell";
import { LooksChart } from "./looks-chart";

const ENDINGS: Record<Ending, string> = {
  ongoing: "interim",
  as_planned: "ran as planned",
  decided_early: "decided early",
  stopped_early: "stopped early",
  aborted: "aborted",
};

export function LooksCard({ record }: { record: AbAnalysis }): ReactNode {
  const { looks, looksAhead, ending, definition } = record;
  const primary = definition.metrics.find(({ role }) => role === "primary")!;
  const treatments = record.arms.slice(1).map(({ variant }) => variant);
  const hasMargin = primary.margin !== undefined || primary.relativeMargin !== undefined;
  const plusOrMinus = (boundary: number): string => `±${boundary.toFixed(2)}`;

  const taken = looks.flatMap((look, index) => {
    const isLatest = index === looks.length - 1 && ending !== "ongoing";
    return look.primary.map(({ variant, effect, score }) => [
      `Look ${look.number}${treatments.length > 1 ? ` · ${variant}` : ""}`,
      isLatest ? ACTION_NAMES[look.action] : "Keep running",
      formatTime(look.cutoff),
      formatCount(look.units),
      <EstimateCell key="effect" interval={effect} scale={scalesOf(primary).effect} />,
      score === null ? "–" : formatValue(score, "difference"),
      plusOrMinus(look.boundary),
    ]);
  });
  const ahead = looksAhead.map(({ units, boundary }, index) => [
    `Look ${looks.length + index + 1}`,
    ending === "ongoing" ? "Planned" : "Not needed",
    "–",
    formatCount(units),
    "–",
    "–",
    plusOrMinus(boundary),
  ]);

  return (
    <Card
      flush
      title="Looks so far"
      hint={`A score is how far ${nameOf(primary)} stands on the good side of ${hasMargin ? "its margin" : "no change"}, in standard errors. It settles only beyond a boundary, and the boundaries keep the error rate of all looks together at ${formatValue(definition.plan.alpha, "share")}.`}
      aside={<Badge>{ENDINGS[ending]}</Badge>}
    >
      {looks.length + looksAhead.length > 1 && (
        <div className="px-5 py-3">
          <LooksChart looks={looks} looksAhead={looksAhead} treatments={treatments} />
        </div>
      )}
      <Table
        caption="Looks so far"
        columns={["Look", "Result", "Cutoff", "Units", "Change", "Score", "Boundary"]}
        figures={5}
        rows={[...taken, ...ahead]}
      />
    </Card>
  );
}
