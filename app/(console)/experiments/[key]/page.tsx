import Link from "next/link";
import { stringify } from "yaml";
import { signedInPage } from "@/app/signed-in";
import { BlindedNotice } from "@/components/experiments/blinded-notice";
import { Changes } from "@/components/experiments/changes";
import { Configurations } from "@/components/experiments/configurations";
import { ForkCards } from "@/components/experiments/fork-cards";
import { HealthCards, InterimRecords } from "@/components/experiments/health-cards";
import { Imports } from "@/components/experiments/imports";
import { LiveRefresh } from "@/components/experiments/live-refresh";
import { NextStep } from "@/components/experiments/next-step";
import { NoteReading } from "@/components/experiments/note-reading";
import { PlanIssues } from "@/components/experiments/plan-issues";
import { Stepper } from "@/components/experiments/stepper";
import { Timeline } from "@/components/experiments/timeline";
import { versionApi, versionPage } from "@/components/paths";
import { KIND_NAMES, StateBadge } from "@/components/status";
import { ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Code, CodeBlock } from "@/components/ui/code";
import { Facts } from "@/components/ui/facts";
import { PageHeader } from "@/components/ui/page-header";
import { parseOrRefuse } from "@/lib/contracts/parse";
import { planSentences } from "@/lib/contracts/plan-sentences";
import { VersionAddress } from "@/lib/contracts/requests";
import { isEditable } from "@/lib/contracts/version";
import { compareVersion } from "@/lib/stages/experiments/compare-version";
import { readVersion } from "@/lib/stages/experiments/read-version";
import { FailuresNotice } from "@/components/triage/failures-notice";

export default signedInPage(async (actor, params) => {
  const view = await readVersion(actor, parseOrRefuse(VersionAddress, params));
  const { experiment, version, state, definition, waitsFor, review, judging, failures, live, fork } = view;
  const comparisons = await compareVersion(actor, { key: experiment, number: version });
  const others = view.versions.filter(({ number }) => number !== version);
  const mayCopy = actor.roles.includes("owner") && view.source !== null;
  const actions = mayCopy && (
    <>
      <ButtonLink href={`/new?clone=${experiment}&version=${version}`}>Clone</ButtonLink>
      {view.versions[0]?.number === version && (
        <ButtonLink href={`/experiments/${experiment}/edit`}>
          {isEditable(state) ? "Edit" : "Draft a new version"}
        </ButtonLink>
      )}
    </>
  );

  return (
    <>
      <PageHeader
        title={definition.title}
        above={
          <>
            <StateBadge state={state} /> {KIND_NAMES[definition.kind]} · {experiment} · version {version} · {view.owner}
          </>
        }
        actions={actions}
      />
      <Stepper state={state} />
      {view.source !== null && <NoteReading path={versionApi(view, "changes")} revision={view.revision} />}
      {(state === "stopped" || live || (fork && state === "running")) && (
        <LiveRefresh path={versionApi(view)} progress={{ state, waitsFor, review, judging, failures, live, fork }} />
      )}

      <div className="grid items-start gap-6 lg:grid-cols-[minmax(0,1fr)_21rem] lg:grid-rows-[auto_1fr]">
        <div className="lg:col-start-2">
          <NextStep view={view} />
        </div>
        <div className="min-w-0 space-y-6 lg:col-start-1 lg:row-span-2 lg:row-start-1">
          <FailuresNotice view={view} />
          <HealthCards view={view} />
          <ForkCards view={view} />
          <Imports view={view} />
          {isEditable(state) && <Changes comparisons={comparisons} against={params.against} page={versionPage(view)} />}
          <Card title="The plan">
            {isEditable(state) && <PlanIssues issues={[...view.errors, ...view.warnings]} />}
            <Facts facts={{ ...planSentences(definition), Digest: <Code>{view.digest}</Code> }} />
            {view.source === null ? <BlindedNotice view={view} /> : <Configurations definition={definition} />}
            <details>
              <summary className="text-muted hover:text-ink w-fit">Every field under the digest</summary>
              <div className="mt-2">
                <CodeBlock>{stringify(definition)}</CodeBlock>
              </div>
            </details>
          </Card>
        </div>
        <div className="min-w-0 space-y-6">
          <InterimRecords view={view} />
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
