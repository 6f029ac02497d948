import Link from "next/link";
import type { ReactNode } from "react";
import type { Preference, ShadowAnalysis } from "@/lib/contracts/shadow-record";
import { formatCount, formatValue, NO_ESTIMATE, plural } from "@/lib/contracts/wording";
import { Coefficient, CurrencyBadge, formatShare, judgePage } from "../judges/figures";
import { Badge } from "../ui/badge";
import { Card } from "../ui/card";
import { Notice } from "../ui/notice";
import { Table } from "../ui/table";
import { EstimateCell } from "./estimate-cell";
import { IntervalChart, type IntervalRow } from "./interval-chart";
import { RawCounts } from "./shadow-counts";
import { AnswerChecksCard, FeedbackCard, OperationsCard } from "./shadow-measures";

type Line = { label: string; pairs: number; preference: Preference; tone: IntervalRow["tone"] };

function Preferences({
  record,
  title,
  lines,
  points = [],
}: {
  record: ShadowAnalysis;
  title: string;
  lines: Line[];
  points?: IntervalRow[];
}): ReactNode {
  const rows = lines.flatMap(({ label, preference, tone }) =>
    preference.status === "estimated" ? { label, interval: preference, tone } : [],
  );
  const [confidence] = lines.flatMap(({ preference }) =>
    preference.status === "estimated" ? preference.confidence : [],
  );
  return (
    <>
      <div className="px-5 py-3 empty:hidden">
        <IntervalChart
          title={title}
          scale="share"
          rows={[...rows, ...points]}
          neutral={{ at: 0.5, label: "No preference" }}
          boundary={{ at: record.definition.policy.preferenceLowerBound, label: "Must be above" }}
        />
      </div>
      <Table
        caption={title}
        columns={[
          "Estimate",
          "Pairs",
          "Labels",
          `Preference${confidence ? ` (${formatValue(confidence, "share")} interval)` : ""}`,
        ]}
        figures={3}
        rows={[
          ...lines.map(({ label, pairs, preference }) => [
            label,
            formatCount(pairs),
            formatCount(preference.labels),
            preference.status === "estimated" ? (
              <EstimateCell key="estimate" interval={preference} scale="share" />
            ) : (
              NO_ESTIMATE[preference.status]
            ),
          ]),
          ...points.map(({ label, interval }) => [
            `${label}: decides nothing`,
            "–",
            "–",
            formatValue(interval.estimate, "share"),
          ]),
        ]}
      />
    </>
  );
}

function Judges({ judges }: Pick<ShadowAnalysis, "judges">): ReactNode {
  return (
    <Card
      flush
      title="Calibration"
      hint="How well each judge matches the human labels. Kappa is agreement beyond chance: 0 is none, 1 is perfect."
    >
      <Table
        caption="Calibration"
        columns={[
          "Judge",
          "Calibration",
          "Labels",
          "Agreement",
          "Kappa",
          "Same in both orders",
          "Invalid",
          "Not judged",
        ]}
        figures={6}
        rows={judges.map((judge) => [
          judge.digest ? (
            <Link key="judge" className="link" prefetch={false} href={judgePage(judge.digest)}>
              {judge.key}
            </Link>
          ) : (
            judge.key
          ),
          <CurrencyBadge key="current" current={judge.current} />,
          formatCount(judge.labels),
          <EstimateCell key="agreement" interval={judge.agreementInterval} scale="share" />,
          judge.kappaInterval ? (
            <Coefficient key="kappa" interval={judge.kappaInterval} />
          ) : (
            (judge.kappa?.toFixed(2) ?? "–")
          ),
          formatShare(judge.positionConsistency),
          formatCount(judge.invalid),
          formatCount(judge.missing),
        ])}
      />
    </Card>
  );
}

export function ShadowEffects({ record, counts }: { record: ShadowAnalysis; counts: ReactNode }): ReactNode {
  const { pairs, judges, definition } = record;
  const overall: Line[] =
    judges.length > 0
      ? [
          { label: "Corrected by labels", pairs, preference: record.preference, tone: "accent" },
          { label: "Labels alone", pairs, preference: record.humanOnlyPreference, tone: "neutral" },
        ]
      : [{ label: "From the labels", pairs, preference: record.preference, tone: "accent" }];
  const judgeOnly = judges.flatMap(({ key, judgeOnlyPreference: estimate }): IntervalRow[] =>
    estimate === null
      ? []
      : [{ label: `${key} alone`, interval: { estimate, lower: estimate, upper: estimate }, tone: "neutral" }],
  );

  return (
    <>
      {record.fullSystem && (
        <Notice>
          A full-system comparison: the sides retrieved different evidence, so the result cannot be put down to the
          model or the prompt.
        </Notice>
      )}
      <RawCounts {...record} />
      <Card
        flush
        title="Preference for the candidate"
        hint={`How often people would choose the candidate’s answer, with a tie as half, over ${plural(pairs, "pair")} in ${formatCount(record.units)} ${definition.unit} units.`}
      >
        <Preferences record={record} title="Preference for the candidate" lines={overall} points={judgeOnly} />
      </Card>
      {judges.length > 0 && <Judges judges={judges} />}
      <div className="grid items-start gap-6 empty:hidden lg:auto-cols-fr lg:grid-flow-col">
        <OperationsCard {...record} />
        <AnswerChecksCard {...record} />
      </div>
      <FeedbackCard {...record} />
      {counts}
      {definition.segments.map(({ attribute, exploratory, routable }) => (
        <Card
          key={attribute}
          flush
          title={`Preference by ${attribute}`}
          hint={
            exploratory
              ? "These decide nothing."
              : `One that clearly loses ${routable ? "is left out of the rollout" : "blocks shipping"}. One with too few labels is left out.`
          }
          aside={<Badge>{exploratory ? "exploratory" : "pre-registered"}</Badge>}
        >
          <Preferences
            record={record}
            title={`Preference by ${attribute}`}
            lines={record.segments
              .filter((slice) => slice.attribute === attribute)
              .map((slice) => ({ ...slice, label: slice.value, tone: "accent" }))}
          />
        </Card>
      ))}
    </>
  );
}
