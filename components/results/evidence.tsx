import type { ReactNode } from "react";
import type { SealedRecord } from "@/lib/contracts/record";
import type { Check } from "@/lib/contracts/record-parts";
import { asSentence, formatCount, plural } from "@/lib/contracts/wording";
import { Card } from "../ui/card";
import { AbEffects, ArmCounts } from "./ab-results";
import { Checklist } from "./checklist";
import { ShadowEffects } from "./shadow-results";
import { TallyCard } from "./tally-card";

function Criteria({ record }: { record: SealedRecord }): ReactNode {
  const hasSeveralTreatments = record.kind === "ab" && record.arms.length > 2;
  const criteria = record.recommendation.criteria.map(({ key, variant, title, message, status }) => ({
    title: hasSeveralTreatments && variant ? `${variant}: ${title}` : title,
    // These open with a metric's own name.
    message: /^(primary|guardrail):/.test(key) ? `${message}.` : asSentence(message),
    status,
  }));
  return (
    <Card flush title="Criteria" hint="As approved. A whole interval must clear its boundary to pass.">
      <Checklist items={criteria} />
    </Card>
  );
}

/** Those that pass are folded away, except on paper. */
function QualityChecks({ checks }: { checks: Check[] }): ReactNode {
  const having = (status: Check["status"]): Check[] => checks.filter((check) => check.status === status);
  const passing = having("pass");
  return (
    <Card flush title="Quality checks" hint="If one fails, the record holds no result.">
      <Checklist items={[...having("fail"), ...having("warn")]} />
      {passing.length > 0 && (
        <details className={passing.length < checks.length ? "border-t" : ""}>
          <summary className="px-5 py-3 font-medium">
            {formatCount(passing.length)} of {plural(checks.length, "check")} passed
          </summary>
          <Checklist items={passing} />
        </details>
      )}
    </Card>
  );
}

/** What the recommendation rests on. */
export function Evidence({ record }: { record: SealedRecord }): ReactNode {
  const hasCriteria = record.recommendation.criteria.length > 0;
  const isTrusted = record.checks.every(({ status }) => status !== "fail");
  const counts = (
    <div className="gap-6 *:mb-6 *:break-inside-avoid lg:columns-2 print:columns-2">
      {record.kind === "ab" && <ArmCounts record={record} />}
      {record.tallies.map(({ key, ...tally }) => (
        <TallyCard key={key} {...tally} />
      ))}
    </div>
  );
  return (
    <>
      <div className={`grid items-start gap-6 print:block print:space-y-6 ${hasCriteria ? "lg:grid-cols-2" : ""}`}>
        {hasCriteria && <Criteria record={record} />}
        <QualityChecks checks={record.checks} />
      </div>

      {!isTrusted ? (
        counts
      ) : record.kind === "ab" ? (
        <AbEffects record={record} counts={counts} />
      ) : (
        <ShadowEffects record={record} counts={counts} />
      )}
    </>
  );
}
