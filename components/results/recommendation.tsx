import type { ReactNode } from "react";
import { describeAction, describeCaveats, describeCertainty } from "@/lib/contracts/record-sentences";
import { finalDecision, type Report } from "@/lib/contracts/results";
import { ACTION_LOOKS } from "../status";
import { Facts } from "../ui/facts";
import { Banner } from "./banner";

export function Recommendation({ report }: { report: Report }): ReactNode {
  const { record } = report;
  const { action, variant, summary, excluded = [] } = record.recommendation;
  const { tone, Icon } = ACTION_LOOKS[action];
  const isDecided = finalDecision(report) !== undefined;
  const isInterim = !record.look.final;

  return (
    <Banner
      name="Recommendation"
      above={isInterim ? `Interim look ${record.look.number}` : "The record recommends"}
      headline={isInterim ? "Keep the test running" : describeAction(record, action, variant)}
      tone={isDecided ? undefined : tone}
      Icon={Icon}
    >
      <Facts
        facts={{
          Why: summary,
          "How sure": describeCertainty(record).join("\n"),
          "Left out of the rollout": excluded
            .map(({ attribute, value, why }) => `${attribute} = ${value}: ${why}`)
            .join("\n"),
          "Bear in mind": describeCaveats(record).join("\n"),
        }}
      />
      <a href="#terms" className="link mt-3 inline-block text-xs print:hidden">
        What the terms mean
      </a>
    </Banner>
  );
}
