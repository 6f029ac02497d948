import type { ReactNode } from "react";
import type { Estimate } from "@/lib/contracts/record-parts";
import type { Operation, ShadowAnalysis } from "@/lib/contracts/shadow-record";
import { formatCount, formatDuration, formatUsd, formatValue, NO_ESTIMATE, type Scale } from "@/lib/contracts/wording";
import { Badge } from "../ui/badge";
import { Card } from "../ui/card";
import { Facts } from "../ui/facts";
import { Table } from "../ui/table";
import { EstimateCell } from "./estimate-cell";

const milliseconds = (value: number): string => `${formatCount(Math.round(value))} ms`;

const MEASURES: { key: Operation; name: string; level: (value: number) => string; scale: Scale }[] = [
  { key: "p50LatencyIncrease", name: "Median latency", level: milliseconds, scale: "change" },
  { key: "p95LatencyIncrease", name: "p95 latency", level: milliseconds, scale: "change" },
  { key: "costRatio", name: "Cost of a request", level: formatUsd, scale: "change" },
  { key: "errorRateChange", name: "Error rate", level: (value) => formatValue(value, "share"), scale: "points" },
];

function Figure({ estimate, scale }: { estimate: Estimate; scale: Scale }): ReactNode {
  if (estimate.status !== "estimated")
    return <span className="text-muted whitespace-normal">{NO_ESTIMATE[estimate.status]}</span>;
  return <EstimateCell interval={estimate} scale={scale} />;
}

/** A ratio of 1.2, written like its neighbours as +20%. */
function asChange(ratio: Estimate): Estimate {
  return ratio.status === "estimated"
    ? { ...ratio, estimate: ratio.estimate - 1, lower: ratio.lower - 1, upper: ratio.upper - 1 }
    : ratio;
}

export function OperationsCard({ operations, levels }: ShadowAnalysis): ReactNode {
  const rows = MEASURES.flatMap(({ key, name, level, scale }) => {
    const [estimate, sides] = [operations[key], levels[key]];
    if (!estimate) return [];
    const change = <Figure estimate={key === "costRatio" ? asChange(estimate) : estimate} scale={scale} />;
    return [[name, sides ? level(sides.production) : "–", sides ? level(sides.candidate) : "–", change]];
  });
  if (rows.length === 0) return null;
  return (
    <Card flush title="Speed, cost and errors" hint="On the same requests. p95 is the time that 19 in 20 of them beat.">
      <Table
        caption="Speed, cost and errors"
        columns={["Measure", "Production", "Candidate", "Change"]}
        figures={3}
        rows={rows}
      />
    </Card>
  );
}

export function AnswerChecksCard({ answerChecks, answered }: ShadowAnalysis): ReactNode {
  if (answerChecks.length === 0 || !answered) return null;
  return (
    <Card flush title="Checks on the answers" hint="Answers that failed, out of those given, before any triage.">
      <Table
        caption="Checks on the answers"
        columns={["Check", "Production", "Candidate"]}
        figures={2}
        rows={answerChecks.map(({ key, critical, production, candidate }) => [
          <span key={key}>
            {key} {critical && <Badge>critical</Badge>}
          </span>,
          `${formatCount(production)} of ${formatCount(answered.production)}`,
          `${formatCount(candidate)} of ${formatCount(answered.candidate)}`,
        ])}
      />
    </Card>
  );
}

export function FeedbackCard({ feedback, definition }: ShadowAnalysis): ReactNode {
  if (!feedback || !definition.feedback) return null;
  return (
    <Card
      title="Users’ later feedback"
      hint="Users saw only production’s answers, so this compares nothing and is never a label."
    >
      <Facts
        facts={{
          Average: <Figure estimate={feedback.mean} scale="number" />,
          Window: formatDuration(definition.feedback.window),
          Missing: `${formatValue(feedback.missingShare, "share")} of the traffic`,
        }}
      />
    </Card>
  );
}
