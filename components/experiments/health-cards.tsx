import Link from "next/link";
import type { ReactNode } from "react";
import type { AbDefinition } from "@/lib/contracts/ab-definition";
import type { Health } from "@/lib/contracts/health";
import type { VersionView } from "@/lib/contracts/version";
import { formatCount, formatTime, formatValue, nameOf, plural } from "@/lib/contracts/wording";
import { recordPage } from "../paths";
import { Checklist } from "../results/checklist";
import { Badge } from "../ui/badge";
import { Card } from "../ui/card";
import { Facts } from "../ui/facts";
import { Notice } from "../ui/notice";
import { Progress } from "../ui/progress";
import { Table } from "../ui/table";
import { SetupCard } from "./setup-card";

type Props = { definition: AbDefinition; health: Health };

function describeNextLook({ number, units, cutoff, dueAt }: Health["nextLook"]): string {
  if (cutoff && dueAt)
    return `Look ${number}, on ${formatTime(dueAt)}. It takes units exposed by ${formatTime(cutoff)}.`;
  return units ? `Look ${number}, once ${plural(units, "unit")} are exposed and their windows have closed.` : "";
}

function describeRamp({ ramp }: AbDefinition, stage: number, waitsFor: string | null): string {
  const current = ramp[stage];
  if (!current) return "";
  const where = `Stage ${stage + 1} of ${ramp.length} enrols ${formatValue(current.enrol, "share")}.`;
  return waitsFor ? `${where} It waits for ${waitsFor}.` : where;
}

function ProgressCard({ definition, health, stage }: Props & { stage: number }): ReactNode {
  const planned = definition.plan.units;
  const units = health.arms.reduce((total, arm) => total + arm.units, 0);
  return (
    <Card flush title="Health" hint={`As of ${formatTime(health.checkedAt)}. It shows no effect: only a look does.`}>
      <div className="space-y-4 border-b p-5">
        {planned && <Progress label="Units against the plan" value={Math.min(units, planned)} total={planned} />}
        <Facts
          facts={{
            Units: `${formatCount(units)}${planned ? ` of a planned ${formatCount(planned)}` : ""}`,
            Ramp: describeRamp(definition, stage, health.rampWaitsFor),
            "Next look": describeNextLook(health.nextLook),
            "Last look": health.expectedEndAt
              ? `Expected on ${formatTime(health.expectedEndAt)}.`
              : "Unknown: no new unit came in the last day.",
          }}
        />
      </div>
      <Table
        caption="Units by arm"
        columns={["Arm", "Units", "Share", "Planned"]}
        figures={3}
        rows={health.arms.map((arm) => [
          arm.variant,
          formatCount(arm.units),
          units > 0 ? formatValue(arm.units / units, "share") : "–",
          formatValue(arm.plannedShare, "share"),
        ])}
      />
    </Card>
  );
}

function AbortRules({ definition, health }: Props): ReactNode {
  if (health.aborts.length === 0) return null;
  return (
    <Card title="Abort rules" hint="Run every minute. A rule whose evidence of harm is full stops the test by itself.">
      {health.aborts.map(({ metric, variant, progress }) => {
        const name = `${nameOf(definition.metrics.find(({ key }) => key === metric)!)} in ${variant}`;
        const percent = Math.floor(100 * progress);
        return (
          <div key={name} className="space-y-1.5">
            <p className="flex flex-wrap justify-between gap-x-3 wrap-anywhere">
              {name}
              <span className="text-muted">{percent > 0 ? `${percent}% of the way` : "No evidence of harm"}</span>
            </p>
            <Progress label={`Evidence of harm: ${name}`} value={percent} total={100} />
          </div>
        );
      })}
    </Card>
  );
}

function Freshness({ events }: Pick<Health, "events">): ReactNode {
  return (
    <Card
      flush
      title="Data freshness"
      hint="When every arm had last sent each event. The ramp waits for a silent guardrail."
    >
      <Table
        caption="Data freshness"
        columns={["Event", "State", "Last received"]}
        rows={events.map(({ event, isGuard, lastAt, isFresh }) => [
          `${event}${isGuard ? " (guardrail)" : ""}`,
          <Badge key="state" tone={isFresh ? "good" : "warn"}>
            {isFresh ? "Fresh" : lastAt ? "Stale" : "Not from every arm"}
          </Badge>,
          lastAt ? formatTime(lastAt) : "–",
        ])}
      />
    </Card>
  );
}

export function HealthCards({ view }: { view: VersionView }): ReactNode {
  const { definition, live } = view;
  if (!live || definition.kind !== "ab") return null;
  const { health } = live;
  const isConnected = health?.events.some(({ lastAt }) => lastAt) ?? false;
  const setup = <SetupCard {...{ definition, live, isConnected }} version={view.version} />;

  return (
    <>
      {live.isUnwatched && (
        <Notice tone="bad">
          The worker has not looked at this version for several minutes, so its abort rules, ramp and looks are not
          running. The server’s log has the cause. The kill switch still works.
        </Notice>
      )}
      {!isConnected && setup}
      {health && <ProgressCard definition={definition} health={health} stage={live.stage} />}
      {health?.arms.some(({ units }) => units > 0) && (
        <>
          <AbortRules definition={definition} health={health} />
          <Freshness events={health.events} />
        </>
      )}
      {health && (isConnected || health.checks.some(({ status }) => status !== "pass")) && (
        <Card flush title="Quality checks" hint="A failed one holds the ramp, and would void the next look.">
          <Checklist items={health.checks} />
        </Card>
      )}
      {isConnected && setup}
    </>
  );
}

export function InterimRecords({ view: { interimRecords } }: { view: VersionView }): ReactNode {
  if (interimRecords.length === 0) return null;
  return (
    <Card title="Interim looks" hint="Each recommended running on.">
      {interimRecords.map(({ look, digest, sealedAt }) => (
        <p key={look} className="flex justify-between gap-3">
          <Link className="link" prefetch={false} href={recordPage(digest)}>
            Look {look}
          </Link>
          <span className="text-muted">{formatTime(sealedAt)}</span>
        </p>
      ))}
    </Card>
  );
}
