import type { ReactNode } from "react";
import type { Result, SealedRecord } from "@/lib/contracts/record";
import { formatTime } from "@/lib/contracts/wording";
import { ActionBadge } from "../status";
import { Card } from "../ui/card";
import { DecisionForm, type DecisionOption } from "./decision-form";

function optionsOf(record: SealedRecord): DecisionOption[] {
  const shippable =
    record.kind === "ab" ? record.arms.slice(1) : [{ variant: undefined, action: record.recommendation.action }];
  return [
    ...shippable.map(({ variant, action }) => ({
      action: "ship" as const,
      variant,
      label: `Ship ${variant ?? "the candidate"}`,
      isOverride: action !== "ship",
    })),
    { action: "reject", label: "Reject", isOverride: false },
    { action: "gather_more", label: "Gather more", isOverride: false },
  ];
}

export function DecisionCard({ record, decisions, whyNotDecide }: Result): ReactNode {
  const { action, variant } = record.recommendation;
  const options = optionsOf(record);
  const recommended = options.findIndex((option) => option.action === action && (option.variant ?? null) === variant);
  const isDecided = decisions.some(({ final }) => final);
  const waiting =
    decisions.length > 0
      ? "An override has been proposed, and needs a second approver."
      : "The record recommends. An approver decides.";

  return (
    <Card title={isDecided ? "Decided" : "Awaiting a decision"} hint={!isDecided && waiting}>
      {decisions.map((decision) => (
        <div key={`${decision.by} ${decision.at}`} className="space-y-1">
          <p className="flex flex-wrap items-center gap-2">
            <ActionBadge
              action={decision.action}
              override={decision.override}
              prefix={decision.final ? "" : "Proposed:"}
            />
            {decision.variant && <span className="font-medium">{decision.variant}</span>}
            <span className="text-muted">
              {decision.by}, {formatTime(decision.at)}
            </span>
          </p>
          <p className="whitespace-pre-wrap wrap-anywhere">{decision.reason}</p>
        </div>
      ))}
      {!whyNotDecide && (
        <DecisionForm
          experiment={record.experiment}
          digest={record.seal.digest}
          solo={record.solo}
          options={options}
          suggested={recommended < 0 ? options.length - 1 : recommended}
        />
      )}
    </Card>
  );
}
