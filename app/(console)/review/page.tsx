import { signedInPage } from "@/app/signed-in";
import { QueueList } from "@/components/review/queue-list";
import { Card } from "@/components/ui/card";
import { Empty } from "@/components/ui/empty";
import { PageHeader } from "@/components/ui/page-header";
import { listQueues } from "@/lib/stages/review/open-queues";

export default signedInPage(async (actor) => {
  const queues = await listQueues(actor);
  return (
    <>
      <PageHeader title="Review">
        Queues have neutral names, so that nothing hints at what is being compared.
      </PageHeader>
      {queues.length > 0 ? (
        <Card flush>
          <QueueList queues={queues} />
        </Card>
      ) : (
        <Empty title="No queue is open to you">
          A queue opens when a shadow is stopped. You cannot review one that you edited, approved or imported data for.
        </Empty>
      )}
    </>
  );
});
