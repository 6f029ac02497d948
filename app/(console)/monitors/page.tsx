import { signedInPage } from "@/app/signed-in";
import { KeepFresh } from "@/components/monitors/keep-fresh";
import { MonitorButton } from "@/components/monitors/monitor-dialog";
import { MonitorList } from "@/components/monitors/monitor-list";
import { Card } from "@/components/ui/card";
import { Empty } from "@/components/ui/empty";
import { PageHeader } from "@/components/ui/page-header";
import { readCatalogue } from "@/lib/stages/experiments/catalogue";
import { listMonitors } from "@/lib/stages/monitors/read-monitors";

export default signedInPage(async (actor) => {
  const monitors = await listMonitors(actor);
  const add = actor.roles.includes("owner") && <MonitorButton catalogue={await readCatalogue()} />;

  return (
    <>
      <PageHeader title="Monitors" actions={add}>
        Catalogue metrics over time, on all production traffic. A monitor is not an experiment: it shows that something
        moved, and never what moved it.
      </PageHeader>
      {monitors.length === 0 ? (
        <Empty title="No monitors yet">
          {add ? "Add one" : "An owner can add one"} to follow the outcomes that your application sends, and to raise an
          alert when they pass a threshold.
        </Empty>
      ) : (
        <Card flush>
          <MonitorList monitors={monitors} />
        </Card>
      )}
      <KeepFresh isWaiting={monitors.some(({ state }) => state === "waiting")} />
    </>
  );
});
