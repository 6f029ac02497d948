import clsx from "clsx";
import Link from "next/link";
import type { ReactNode } from "react";
import type { Calibration } from "@/lib/contracts/calibration";
import { JudgeLeaning, Leaning } from "@/lib/contracts/shadow-record";
import { formatCount, formatTime, formatValue, plural } from "@/lib/contracts/wording";
import { recordPage } from "../paths";
import { EstimateCell } from "../results/estimate-cell";
import { ButtonLink } from "../ui/button";
import { Card } from "../ui/card";
import { Table } from "../ui/table";
import { Coefficient, CurrencyBadge, formatShare } from "./figures";

const LEANINGS = { candidate: "Candidate", tie: "Tie", production: "Production", none: "No opinion" };

function disagreementsPage({ record, report }: Calibration): string {
  return `${recordPage(record)}/pairs?show=disagreements&judge=${encodeURIComponent(report.key)}`;
}

function Term({ name, children }: { name: string; children: string }): ReactNode {
  return (
    <>
      <span className="font-medium">{name}</span>{" "}
      <span className="text-muted block text-xs max-sm:sr-only">{children}</span>
    </>
  );
}

export function AgreementCard({ report, reviewerAgreement, reviewerAlpha, reviewerPosition }: Calibration): ReactNode {
  const { stability, firstSlotAdvantage } = report;
  const points = (gain?: number | null): string => (typeof gain === "number" ? formatValue(gain, "points") : "–");
  const rows: [string, string, ReactNode, ReactNode?][] = [
    [
      "Agreement",
      "The same verdict as the label, or as another reviewer.",
      <EstimateCell key="judge" interval={report.agreementInterval} scale="share" />,
      <EstimateCell key="people" interval={reviewerAgreement} scale="share" />,
    ],
    [
      "Beyond chance",
      "Kappa, and for reviewers Krippendorff’s alpha. 0 is chance, 1 is perfect.",
      <Coefficient key="kappa" interval={report.kappaInterval} />,
      reviewerAlpha?.toFixed(2),
    ],
    [
      "Position consistency",
      "The same verdict in both orders.",
      formatShare(report.positionConsistency),
      formatShare(reviewerPosition?.consistency ?? null),
    ],
    [
      "First-place advantage",
      "What an answer gains by being shown first, or on the left.",
      points(firstSlotAdvantage),
      points(reviewerPosition?.leftAdvantage),
    ],
    [
      "Length bias",
      "Above 0, it favours the longer answer more than people do.",
      <Coefficient key="length" interval={report.lengthBias} />,
    ],
    [
      "Stability",
      "The same verdict when asked the same again.",
      stability ? `${stability.same} of ${stability.repeats}` : "–",
    ],
  ];
  return (
    <Card
      flush
      title="Against people"
      hint={`On ${plural(report.labels, "label")}, weighted to stand for the traffic.`}
    >
      <Table
        caption="Against people"
        columns={["Measure", "Judge", "Reviewers"]}
        figures={2}
        rows={rows.map(([name, meaning, judge, people = "–"]) => [
          <Term key={name} name={name}>
            {meaning}
          </Term>,
          judge,
          people,
        ])}
      />
    </Card>
  );
}

export function ConfusionCard(calibration: Calibration): ReactNode {
  const { confusion } = calibration.report;
  if (!confusion) return null;
  return (
    <Card
      flush
      title="Confusion matrix"
      hint="Labelled pairs, by what the judge chose (rows) and people chose (columns)."
      aside={<ButtonLink href={disagreementsPage(calibration)}>Read the disagreements</ButtonLink>}
    >
      <Table
        caption="Confusion matrix"
        columns={["Judge", ...Leaning.options.map((human) => LEANINGS[human])]}
        figures={3}
        rows={JudgeLeaning.options.map((judge) => [
          LEANINGS[judge],
          ...Leaning.options.map((human) => (
            <span
              key={human}
              className={clsx("-me-2 rounded px-2 py-1", judge === human && "bg-accent-soft font-semibold")}
            >
              {formatCount(confusion[judge][human])}
            </span>
          )),
        ])}
      />
    </Card>
  );
}

export function SlicesCard({ report: { slices } }: Calibration): ReactNode {
  if (slices.length === 0) return null;
  return (
    <Card flush title="By slice">
      <Table
        caption="Agreement by slice"
        columns={["Slice", "Labels", "Agreement"]}
        figures={2}
        rows={slices.map(({ attribute, value, labels, agreement }) => [
          `${attribute} = ${value}`,
          formatCount(labels),
          <EstimateCell key="agreement" interval={agreement} scale="share" />,
        ])}
      />
    </Card>
  );
}

export function HistoryCard({ history }: { history: Calibration[] }): ReactNode {
  return (
    <Card flush title="History" hint="Each sealed record calibrates the judge on its own labels.">
      <Table
        caption="History"
        columns={["Record", "When sealed", "Labels", "Agreement", "Kappa", "Same in both orders", ""]}
        figures={5}
        rows={history.map((calibration) => {
          const { record, experiment, version, sealedAt, report } = calibration;
          return [
            <div key="record" className="whitespace-nowrap">
              <Link className="link" prefetch={false} href={recordPage(record)}>
                {experiment}, version {version}
              </Link>
              <span className="text-muted block text-xs">{formatTime(sealedAt)}</span>
            </div>,
            <CurrencyBadge key="current" current={report.current} />,
            formatCount(report.labels),
            <EstimateCell key="agreement" interval={report.agreementInterval} scale="share" />,
            <Coefficient key="kappa" interval={report.kappaInterval} />,
            formatShare(report.positionConsistency),
            <Link key="pairs" className="link" prefetch={false} href={disagreementsPage(calibration)}>
              Disagreements
            </Link>,
          ];
        })}
      />
    </Card>
  );
}
