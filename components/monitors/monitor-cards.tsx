import type { ReactNode } from "react";
import {
  describeDifferences,
  describeLatest,
  describeMeasure,
  describeThreshold,
  formatMeasured,
  formatSample,
} from "@/lib/contracts/monitor-sentences";
import type { MonitorView } from "@/lib/contracts/monitors";
import { formatCount, formatDuration, formatList, formatTime, nameOf, plural } from "@/lib/contracts/wording";
import { Card } from "../ui/card";
import { Facts } from "../ui/facts";
import { Notice } from "../ui/notice";
import { Table } from "../ui/table";
import { MonitorChart } from "./monitor-chart";
import { MonitorBadge, STATE_LOOKS } from "./state-badge";

type Props = { monitor: MonitorView };

export function MonitorNotices({ monitor }: Props): ReactNode {
  const { state, openAlert, isUnwatched, measuredAt, experiments } = monitor;
  return (
    <div className="space-y-2">
      <Notice tone={STATE_LOOKS[state].tone}>
        <strong>{openAlert ? `Firing since ${formatTime(openAlert.raisedAt)}` : STATE_LOOKS[state].name}.</strong>{" "}
        {describeLatest(monitor)}
      </Notice>
      {isUnwatched && (
        <Notice tone="warn">
          The worker last measured this at {formatTime(measuredAt!)}. No alert starts or ends until it is back.
        </Notice>
      )}
      {experiments.length > 0 && (
        <Notice>
          These events also feed a running test ({formatList(experiments)}), whose arms are pooled here. A rise or fall
          is no evidence for or against a variant: wait for the next look.
        </Notice>
      )}
    </div>
  );
}

export function PointsCard({ monitor: { definition, points } }: Props): ReactNode {
  const lateEvents = points.reduce((sum, point) => sum + point.lateEvents, 0);
  const hint = lateEvents > 0 && `${plural(lateEvents, "event")} came too late to count.`;
  return (
    <Card flush title="Over time" hint={hint}>
      <div className="p-5">
        <MonitorChart monitor={definition} points={points} />
      </div>
      <details className="border-t">
        <summary className="px-5 py-3 font-medium">The same as a table, with each period’s sample</summary>
        <Table
          caption="Each period, newest first"
          columns={["From", "State", "Value", "Sample", "Too late"]}
          figures={3}
          rows={points
            .toReversed()
            .map(({ start, state, value, denominator, lateEvents }) => [
              formatTime(start),
              <MonitorBadge key="state" state={state} />,
              value === null ? "None" : formatMeasured(definition, value),
              formatSample(definition, denominator),
              formatCount(lateEvents),
            ])}
        />
      </details>
    </Card>
  );
}

export function AlertsCard({ monitor: { alerts, alertCount } }: Props): ReactNode {
  const hint = alertCount > alerts.length && `The latest ${alerts.length} of ${formatCount(alertCount)}.`;
  return (
    <Card flush title="Alerts" hint={hint}>
      {alerts.length === 0 && <p className="text-muted px-5 py-3">None has been raised.</p>}
      <ol className="divide-y empty:hidden">
        {alerts.map(({ raisedAt, cause, endedAt, ending }, index) => (
          <li key={index} className="px-5 py-3">
            <Facts
              facts={{
                Raised: `${formatTime(raisedAt)}\n${cause}`,
                Ended: endedAt ? `${formatTime(endedAt)}\n${ending}` : "Not yet",
              }}
            />
          </li>
        ))}
      </ol>
    </Card>
  );
}

export function DefinitionCard({ monitor: { definition, measuredAt } }: Props): ReactNode {
  const { contract, minimumSample, lateness } = definition;
  return (
    <Card title="What it measures">
      <Facts
        facts={{
          Metric: `${nameOf(contract)}. ${describeMeasure(definition)}`,
          "Unlike in a test": describeDifferences(definition),
          Alerts: `When a period ends ${describeThreshold(definition)}, with a sample of at least ${formatSample(definition, minimumSample)}. This is a plain threshold, not a statistical test.`,
          "Late events": `Revise a period until ${formatDuration(lateness)} after its end.`,
          "Last measured": measuredAt && formatTime(measuredAt),
        }}
      />
    </Card>
  );
}
