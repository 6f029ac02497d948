import type { ReactNode } from "react";
import type { SealedRecord } from "@/lib/contracts/record";
import { asSentence } from "@/lib/contracts/wording";
import { Card } from "../ui/card";
import { AbEffects, ArmCounts } from "./ab-results";
import { Checklist } from "./checklist";
import { ShadowEffects } from "./shadow-results";
import { TallyCard } from "./tally-card";

function Criteria({ record }: { record: SealedRecord }): ReactNode {
  const hasSeveralTreatments = record.kind === "ab" && record.arms.length > 2;
  const criteria = record.recommendation.criteria.map(({ variant, title, message, status }) => ({
    title: hasSeveralTreatments && variant ? `${variant}: ${title}` : title,
    // An A/B criterion opens with a metric's own name.
    message: record.kind === "ab" ? `${message}.` : asSentence(message),
    status,
  }));
  return (
    <Card flush title="Criteria" hint="As approved. A whole interval must clear its boundary to pass.">
      <Checklist items={criteria} />
    </Card>
  );
}

/** What the recommendation rests on. */
export function Evidence({ record }: { record: SealedRecord }): ReactNode {
  const hasCriteria = record.recommendation.criteria.length > 0;
  const isTrusted = record.checks.every(({ status }) => status !== "fail");
  return (
    <>
      <div className={`grid items-start gap-6 print:block print:space-y-6 ${hasCriteria ? "lg:grid-cols-2" : ""}`}>
        {hasCriteria && <Criteria record={record} />}
        <Card flush title="Quality checks" hint="If one fails, the record holds no result.">
          <Checklist items={record.checks} />
        </Card>
      </div>

      {isTrusted && (record.kind === "ab" ? <AbEffects record={record} /> : <ShadowEffects record={record} />)}

      <div className="gap-6 *:mb-6 *:break-inside-avoid lg:columns-2">
        {record.kind === "ab" && <ArmCounts record={record} />}
        {record.tallies.map(({ key, ...tally }) => (
          <TallyCard key={key} {...tally} />
        ))}
      </div>
    </>
  );
}
