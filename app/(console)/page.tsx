import { signedInPage } from "@/app/signed-in";
import { NewExperimentLink } from "@/components/experiments/new-experiment-link";
import { VersionList } from "@/components/experiments/version-list";
import { MonitorList } from "@/components/monitors/monitor-list";
import { QueueList } from "@/components/review/queue-list";
import { Card } from "@/components/ui/card";
import { Empty } from "@/components/ui/empty";
import { PageHeader } from "@/components/ui/page-header";
import { plural } from "@/lib/contracts/wording";
import { whyNotRead } from "@/lib/rules/permissions";
import { MOST_IN_A_LIST, readInbox } from "@/lib/stages/experiments/read-inbox";
import { listMonitors } from "@/lib/stages/monitors/read-monitors";
import { listQueues } from "@/lib/stages/review/open-queues";

/** A monitor that has gone blind is shown beside those that fire. */
const TROUBLED = ["firing", "no_data", "unwatched"];

export default signedInPage(async (actor) => {
  const { toApprove, toDecide, toAdvance, latestRecords } = await readInbox(actor);
  const queues = (actor.roles.includes("reviewer") ? await listQueues(actor) : []).filter(({ waiting }) => waiting > 0);
  const monitors = (whyNotRead(actor) ? [] : await listMonitors(actor)).filter(({ state }) => TROUBLED.includes(state));
  const alerts = monitors.filter(({ state }) => state === "firing").length;
  const tasks = toApprove.length + toDecide.length + toAdvance.length + queues.length + alerts;
  const isCut = [toApprove, toDecide, toAdvance].some(({ length }) => length === MOST_IN_A_LIST);
  const lists = [
    { title: "Plans to approve", lines: toApprove },
    { title: "Records to decide on", lines: toDecide },
    { title: "Your experiments in progress", lines: toAdvance },
    {
      title: "Latest records",
      lines: latestRecords.filter(({ record }) => !toDecide.some((line) => line.record?.digest === record?.digest)),
    },
  ].filter(({ lines }) => lines.length > 0);

  return (
    <>
      <PageHeader title="Home" actions={<NewExperimentLink actor={actor} />}>
        {tasks > 0
          ? `${isCut ? "At least " : ""}${plural(tasks, "thing needs", "things need")} you.`
          : "Nothing needs you right now."}
      </PageHeader>
      {monitors.length > 0 && (
        <Card flush title="Monitors to look at">
          <MonitorList monitors={monitors} />
        </Card>
      )}
      {queues.length > 0 && (
        <Card flush title="Pairs to review">
          <QueueList queues={queues} />
        </Card>
      )}
      {lists.map(({ title, lines }) => (
        <Card key={title} flush title={title}>
          <VersionList lines={lines} toRecords />
        </Card>
      ))}
      {lists.length + queues.length + monitors.length === 0 && (
        <Empty title="Nothing here yet">
          {actor.roles.includes("admin")
            ? "A plan needs a second person to approve it. Invite your team under Admin, or lift that rule there to work alone."
            : "Plans to approve, pairs to review and new records appear here."}
        </Empty>
      )}
    </>
  );
});
