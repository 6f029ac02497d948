import type { ReactNode } from "react";
import type { TrialView } from "@/lib/contracts/calibration";
import { formatCount, formatUsd } from "@/lib/contracts/wording";
import { EstimateCell } from "../results/estimate-cell";
import { Card } from "../ui/card";
import { CodeBlock } from "../ui/code";
import { Table } from "../ui/table";
import { Coefficient, formatShare } from "./figures";
import { JudgingBar } from "./judging-bar";

function TrialResult({ id, judge, scores, ...progress }: TrialView): ReactNode {
  const name = `Trial ${id}: ${judge.model}`;
  return (
    <li className="space-y-2 py-4">
      <div className="space-y-2 px-5">
        {scores ? (
          <p className="wrap-anywhere">
            <span className="font-medium">{name}</span>{" "}
            <span className="text-muted">
              · {formatUsd(progress.spentUsd)}
              {progress.problem && ` · ${progress.problem}`}
            </span>
          </p>
        ) : (
          <JudgingBar name={name} {...progress} />
        )}
        <details>
          <summary className="text-muted w-fit">Its prompt</summary>
          <CodeBlock>{judge.prompt}</CodeBlock>
        </details>
      </div>
      {scores && (
        <Table
          caption={name}
          columns={["Judge", "Pairs", "Agreement", "Kappa", "Same in both orders", "Length bias"]}
          figures={5}
          rows={Object.entries({ "The trial": scores.trial, "This judge": scores.baseline }).map(([who, score]) => [
            who,
            formatCount(score.labels),
            <EstimateCell key="agreement" interval={score.agreementInterval} scale="share" />,
            <Coefficient key="kappa" interval={score.kappaInterval} />,
            formatShare(score.positionConsistency),
            <Coefficient key="length" interval={score.lengthBias} />,
          ])}
        />
      )}
    </li>
  );
}

export function TrialsCard({ trials, form }: { trials: TrialView[]; form: ReactNode }): ReactNode {
  return (
    <Card
      flush
      title="Trials"
      hint="Score another prompt or model on this judge’s labelled pairs. A trial changes no record, and is no calibration."
      aside={form}
    >
      <ul className="divide-y">
        {trials.map((trial) => (
          <TrialResult key={trial.id} {...trial} />
        ))}
        {trials.length === 0 && <li className="text-muted px-5 py-4">None yet.</li>}
      </ul>
    </Card>
  );
}
