import type { ReactNode } from "react";
import type { Metric } from "@/lib/contracts/metric";
import { describePlannedMetric } from "@/lib/contracts/ab-sentences";
import type { AbAnalysis, EstimatedFinding, Finding } from "@/lib/contracts/ab-record";
import { asSentence, formatCount, formatValue, nameOf, NO_ESTIMATE, scalesOf } from "@/lib/contracts/wording";
import { Badge } from "../ui/badge";
import { Card } from "../ui/card";
import { Table } from "../ui/table";
import { EstimateCell } from "./estimate-cell";
import { IntervalChart } from "./interval-chart";
import { LooksCard } from "./looks-card";

const TONES = {
  pass: "good",
  better: "good",
  fail: "bad",
  worse: "bad",
  inconclusive: "neutral",
  unclear: "neutral",
} as const;
const READINGS = {
  pass: "Within margin",
  better: "Better",
  fail: "Beyond margin",
  worse: "Worse",
  inconclusive: "Unsettled",
  unclear: "No clear change",
};

function readingOf({ margin, direction }: EstimatedFinding): keyof typeof READINGS {
  return margin?.outcome ?? direction;
}

/** What was done to the values, where the plan's own words do not tell it. */
function methodOf({ fewUnits, cap, adjustment }: EstimatedFinding, unit: string): string {
  const parts = [
    fewUnits && `the average ${unit}`,
    cap !== null && `capped at ${formatValue(cap, "number")}`,
    adjustment && "adjusted",
  ].filter(Boolean);
  return parts.length > 0 ? ` (${parts.join(", ")})` : "";
}

type EffectsProps = { record: AbAnalysis; metric: Metric; findings: Finding[] };

function Effects({ record, metric, findings }: EffectsProps): ReactNode {
  const scales = scalesOf(metric);
  const control = record.arms[0]!.variant;
  const estimated = findings.filter((finding) => finding.status === "estimated");
  const margin = estimated[0]?.margin;
  const { minimumEffect } = record.definition.plan;
  const worthShipping =
    metric.role === "primary" && minimumEffect
      ? { at: metric.better === "higher" ? minimumEffect : -minimumEffect, label: "Worth shipping" }
      : undefined;

  const labelOf = ({ segment, variant }: Finding): string =>
    segment ? `${segment.value}${record.arms.length > 2 ? ` · ${variant}` : ""}` : variant;
  const unitsOf = (finding: Finding): string => {
    const { segment, variant } = finding;
    if (finding.status === "estimated")
      return `${formatCount(finding.sums.control.units ?? 0)} / ${formatCount(finding.sums.variant.units ?? 0)}`;
    const units =
      record.segments.find(({ attribute, value }) => attribute === segment?.attribute && value === segment.value)
        ?.units ?? record.units;
    return `${formatCount(units[control] ?? 0)} / ${formatCount(units[variant] ?? 0)}`;
  };

  return (
    <>
      <div className="px-5 py-3 empty:hidden">
        <IntervalChart
          title={`Change in ${nameOf(metric)}`}
          scale={margin?.scale === "lift" ? "change" : scales.effect}
          neutral={{ at: 0, label: "No change" }}
          boundary={margin ? { at: margin.boundary, label: "Approved margin" } : worthShipping}
          rows={estimated.flatMap((finding) => {
            const interval = finding[margin?.scale ?? "effect"];
            return interval ? { label: labelOf(finding), interval, tone: TONES[readingOf(finding)] } : [];
          })}
        />
      </div>
      <Table
        caption={`Change in ${nameOf(metric)}${findings[0]?.segment ? ` by ${findings[0].segment.attribute}` : ""}`}
        columns={[
          findings[0]?.segment?.attribute ?? "Variant",
          "Reading",
          "Units (control / variant)",
          "Control",
          "Variant",
          `Change${estimated[0] ? ` (${formatValue(estimated[0].confidence, "share")} interval)` : ""}`,
          "Relative",
        ]}
        figures={5}
        rows={findings.map((finding) => {
          if (finding.status !== "estimated")
            return [labelOf(finding), NO_ESTIMATE[finding.status], unitsOf(finding), "–", "–", "–", "–"];
          return [
            labelOf(finding) + methodOf(finding, record.definition.unit),
            <Badge key="reading" tone={TONES[readingOf(finding)]}>
              {READINGS[readingOf(finding)]}
            </Badge>,
            unitsOf(finding),
            formatValue(finding.controlValue, scales.value),
            formatValue(finding.variantValue, scales.value),
            <EstimateCell key="effect" interval={finding.effect} scale={scales.effect} />,
            <EstimateCell key="lift" interval={finding.lift} scale="change" />,
          ];
        })}
      />
    </>
  );
}

export function AbEffects({ record, counts }: { record: AbAnalysis; counts: ReactNode }): ReactNode {
  const { metrics, segments } = record.definition;
  const findingsOf = (metric: Metric, attribute?: string): Finding[] =>
    record.findings.filter((finding) => finding.metric === metric.key && finding.segment?.attribute === attribute);
  const ofRole = (...roles: Metric["role"][]): Metric[] =>
    roles.flatMap((role) => metrics.filter((metric) => metric.role === role));

  return (
    <>
      {ofRole("primary", "guardrail", "secondary", "diagnostic").map((metric) => (
        <Card
          key={metric.key}
          flush
          title={nameOf(metric)}
          hint={`${asSentence(describePlannedMetric(metric))} ${asSentence(`${metric.better} is better`)}`}
          aside={<Badge tone={metric.role === "primary" ? "accent" : "neutral"}>{metric.role}</Badge>}
        >
          <Effects record={record} metric={metric} findings={findingsOf(metric)} />
        </Card>
      ))}
      {counts}
      {ofRole("primary").flatMap((metric) =>
        segments.map(({ attribute, exploratory, routable }) => (
          <Card
            key={attribute}
            flush
            title={`${nameOf(metric)} by ${attribute}`}
            hint={
              exploratory
                ? "These decide nothing. Treat a difference as an idea for the next test."
                : `Clear harm in a segment ${routable ? "leaves it out of the rollout" : "blocks shipping"}; a gain in one never justifies shipping. The intervals are wider, because several are tested.`
            }
            aside={<Badge>{exploratory ? "exploratory" : "pre-registered"}</Badge>}
          >
            <Effects record={record} metric={metric} findings={findingsOf(metric, attribute)} />
          </Card>
        )),
      )}
      {record.definition.traffic !== "imported" && <LooksCard record={record} />}
    </>
  );
}

export function ArmCounts({ record }: { record: AbAnalysis }): ReactNode {
  return (
    <Card flush title="Units by arm" hint={`Counted by ${record.definition.unit}, the unit that was assigned.`}>
      <Table
        caption="Units by arm"
        columns={["Arm", "Units", "Share", "Planned"]}
        figures={3}
        rows={record.arms.map(({ variant, share, plannedShare }) => [
          variant,
          formatCount(record.units[variant] ?? 0),
          formatValue(share, "share"),
          formatValue(plannedShare, "share"),
        ])}
      />
    </Card>
  );
}
