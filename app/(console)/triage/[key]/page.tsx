import Link from "next/link";
import { signedInPage } from "@/app/signed-in";
import { UnblindFirst, unlessBlind } from "@/components/pairs/unblind-first";
import { versionApi, versionPage } from "@/components/paths";
import { FailureCard } from "@/components/triage/failure-card";
import { RulingButtons } from "@/components/triage/ruling-buttons";
import { Card } from "@/components/ui/card";
import { Empty } from "@/components/ui/empty";
import { PageHeader } from "@/components/ui/page-header";
import { Pager } from "@/components/ui/pager";
import { parseOrRefuse } from "@/lib/contracts/parse";
import { Page } from "@/lib/contracts/primitives";
import { VersionAddress } from "@/lib/contracts/requests";
import { plural } from "@/lib/contracts/wording";
import { listFailures } from "@/lib/stages/checks/list-failures";
import { readVersion } from "@/lib/stages/experiments/read-version";

export default signedInPage(async (actor, params) => {
  const { experiment, version, definition } = await readVersion(actor, parseOrRefuse(VersionAddress, params));
  const page = parseOrRefuse(Page, params.page);
  const list = await listFailures(actor, { key: experiment, number: version }, page).catch(unlessBlind);
  const path = versionApi({ experiment, version }, "failures");

  return (
    <>
      <PageHeader
        title="Critical failures"
        above={
          <Link className="link" prefetch={false} href={versionPage({ experiment, version })}>
            {definition.title}, version {version}
          </Link>
        }
      >
        Each one vetoes the candidate, unless an approver who does not own the version dismisses it.
      </PageHeader>
      {!list && <UnblindFirst experiment={experiment} version={version} />}
      {list && list.awaiting.length > 0 && (
        <Card title="Awaiting triage" hint={list.whyNot.dismissed?.message}>
          {list.awaiting.map(({ check, count }) => (
            <div key={check} className="flex flex-wrap items-center justify-between gap-3">
              <p>
                <span className="font-medium">{check}</span>: {plural(count, "failure")}
              </p>
              <RulingButtons path={path} subject={{ check }} suffix=" all" whyNot={list.whyNot} />
            </div>
          ))}
        </Card>
      )}
      {list?.failures.map((failure) => (
        <FailureCard
          key={failure.id}
          failure={failure}
          rulings={<RulingButtons path={path} subject={{ ids: [failure.id] }} whyNot={list.whyNot} />}
        />
      ))}
      {list?.pages === 0 && <Empty title="None so far">Failed critical checks and reviewers’ flags appear here.</Empty>}
      <Pager page={page} pages={list?.pages ?? 0} query={{ version: String(version) }} />
    </>
  );
});
