import { signedInPage } from "@/app/signed-in";
import { KeepFresh } from "@/components/monitors/keep-fresh";
import { AlertsCard, DefinitionCard, MonitorNotices, PointsCard } from "@/components/monitors/monitor-cards";
import { MonitorButton } from "@/components/monitors/monitor-dialog";
import { RemoveMonitorButton } from "@/components/monitors/remove-button";
import { Badge } from "@/components/ui/badge";
import { Code } from "@/components/ui/code";
import { PageHeader } from "@/components/ui/page-header";
import { Pager } from "@/components/ui/pager";
import { titleOf } from "@/lib/contracts/monitor-sentences";
import { MonitorAddress } from "@/lib/contracts/monitors";
import { parseOrRefuse } from "@/lib/contracts/parse";
import { readCatalogue } from "@/lib/stages/experiments/catalogue";
import { readMonitor } from "@/lib/stages/monitors/read-monitors";

export default signedInPage(async (actor, params) => {
  const { key, page } = parseOrRefuse(MonitorAddress, params);
  const monitor = await readMonitor(actor, { key, page });
  const actions = actor.roles.includes("owner") && (
    <>
      <MonitorButton catalogue={await readCatalogue()} monitor={monitor.definition} />
      <RemoveMonitorButton monitorKey={key} />
    </>
  );
  const above = (
    <>
      <Badge>Monitor, not an experiment</Badge> <Code>{key}</Code>
    </>
  );

  return (
    <>
      <PageHeader title={titleOf(monitor.definition)} above={above} actions={actions}>
        All production traffic together, with no split by arm.
      </PageHeader>
      <MonitorNotices monitor={monitor} />
      {monitor.points.length > 0 && <PointsCard monitor={monitor} />}
      <Pager page={page} pages={monitor.pages} query={{}} />
      <div className="grid items-start gap-6 lg:grid-cols-2">
        <AlertsCard monitor={monitor} />
        <DefinitionCard monitor={monitor} />
      </div>
      <KeepFresh isWaiting={monitor.state === "waiting"} />
    </>
  );
});
