import type { ReactNode } from "react";
import type { SealedRecord } from "@/lib/contracts/record";
import { finalDecision, type Report } from "@/lib/contracts/results";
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

/** For a final record that nobody has decided on. */
export function DecisionCard({ report, mayDecide }: { report: Report; mayDecide: boolean }): ReactNode {
  const { record, decisions: proposals } = report;
  if (!record.look.final || finalDecision(report)) return null;
  const { action, variant } = record.recommendation;
  const options = optionsOf(record);
  const recommended = options.findIndex((option) => option.action === action && (option.variant ?? null) === variant);
  const waiting =
    proposals.length > 0
      ? "An override has been proposed, and needs a second approver."
      : "The record recommends. An approver decides.";

  return (
    <Card title="Awaiting a decision" hint={waiting}>
      {proposals.map((proposal) => (
        <div key={`${proposal.by} ${proposal.at}`} className="space-y-1">
          <p className="flex flex-wrap items-center gap-2">
            <ActionBadge action={proposal.action} override={proposal.override} prefix="Proposed:" />
            {proposal.variant && <span className="font-medium">{proposal.variant}</span>}
            <span className="text-muted">
              {proposal.by}, {formatTime(proposal.at)}
            </span>
          </p>
          <p className="whitespace-pre-wrap wrap-anywhere">{proposal.reason}</p>
        </div>
      ))}
      {mayDecide && (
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
