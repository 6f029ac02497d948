import Link from "next/link";
import { signedInPage } from "@/app/signed-in";
import { BlindedNotice } from "@/components/experiments/blinded-notice";
import { Configurations } from "@/components/experiments/configurations";
import { Imports } from "@/components/experiments/imports";
import { LiveRefresh } from "@/components/experiments/live-refresh";
import { NextStep } from "@/components/experiments/next-step";
import { PlanIssues } from "@/components/experiments/plan-issues";
import { Stepper } from "@/components/experiments/stepper";
import { Timeline } from "@/components/experiments/timeline";
import { versionApi, versionPage } from "@/components/paths";
import { KIND_NAMES, StateBadge } from "@/components/status";
import { ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Code } from "@/components/ui/code";
import { Facts } from "@/components/ui/facts";
import { PageHeader } from "@/components/ui/page-header";
import { parseOrRefuse } from "@/lib/contracts/parse";
import { planSentences } from "@/lib/contracts/plan-sentences";
import { VersionAddress } from "@/lib/contracts/requests";
import { isEditable } from "@/lib/contracts/version";
import { readVersion } from "@/lib/stages/experiments/read-version";

export default signedInPage(async (actor, params) => {
  const view = await readVersion(actor, parseOrRefuse(VersionAddress, params));
  const { experiment, version, state, definition } = view;
  const others = view.versions.filter(({ number }) => number !== version);
  const mayEdit = actor.roles.includes("owner") && view.source !== null && view.versions[0]?.number === version;

  return (
    <>
      <PageHeader
        title={definition.title}
        above={
          <>
            <StateBadge state={state} /> {KIND_NAMES[definition.kind]} · {experiment} · version {version} · {view.owner}
          </>
        }
        actions={
          mayEdit && (
            <ButtonLink href={`/experiments/${experiment}/edit`}>
              {isEditable(state) ? "Edit" : "Draft a new version"}
            </ButtonLink>
          )
        }
      />
      <Stepper state={state} />
      {state === "stopped" && <LiveRefresh path={versionApi(view)} review={view.review} />}

      <div className="grid items-start gap-6 lg:grid-cols-[minmax(0,1fr)_21rem] lg:grid-rows-[auto_1fr]">
        <div className="lg:col-start-2">
          <NextStep view={view} />
        </div>
        <div className="min-w-0 space-y-6 lg:col-start-1 lg:row-span-2 lg:row-start-1">
          <Imports view={view} />
          <Card title="The plan">
            {isEditable(state) && <PlanIssues issues={[...view.errors, ...view.warnings]} />}
            <Facts facts={{ ...planSentences(definition), Digest: <Code>{view.digest}</Code> }} />
            {view.source === null ? <BlindedNotice view={view} /> : <Configurations definition={definition} />}
          </Card>
        </div>
        <div className="min-w-0 space-y-6">
          {others.length > 0 && (
            <Card title="Other versions">
              {others.map((other) => (
                <p key={other.number} className="flex justify-between">
                  <Link className="link" prefetch={false} href={versionPage({ experiment, version: other.number })}>
                    Version {other.number}
                  </Link>
                  <StateBadge state={other.state} />
                </p>
              ))}
            </Card>
          )}
          <Timeline view={view} />
        </div>
      </div>
    </>
  );
});
