import type { ReactNode } from "react";
import { describeAction } from "@/lib/contracts/record-sentences";
import { finalDecision, type Report } from "@/lib/contracts/results";
import { formatTime } from "@/lib/contracts/wording";
import { ACTION_LOOKS } from "../status";
import { Facts } from "../ui/facts";
import { Banner } from "./banner";

export function DecisionBanner({ report }: { report: Report }): ReactNode {
  const decision = finalDecision(report);
  if (!decision) return null;
  const { action, variant, override } = decision;
  const { tone, Icon } = ACTION_LOOKS[action];
  // An override is the act of everyone who chose it.
  const deciders = override ? report.decisions.filter((each) => each.variant === variant) : [decision];

  return (
    <Banner
      name="Decided"
      above="Decided"
      headline={`${describeAction(report.record, action, variant)}${override ? " (override)" : ""}`}
      tone={override ? "warn" : tone}
      Icon={Icon}
    >
      <Facts
        facts={{
          Why: [...new Set(deciders.map(({ reason }) => reason))].join("\n"),
          By: deciders.map(({ by, at }) => `${by}, ${formatTime(at)}`).join("\n"),
          Override: override && "This goes against what the evidence below recommends.",
        }}
      />
    </Banner>
  );
}
