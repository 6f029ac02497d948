import { signedInPage } from "@/app/signed-in";
import { ReviewScreen } from "@/components/review/review-screen";
import { ButtonLink } from "@/components/ui/button";
import { Empty } from "@/components/ui/empty";
import { parseOrRefuse } from "@/lib/contracts/parse";
import { ById } from "@/lib/contracts/requests";
import { listQueues } from "@/lib/stages/review/open-queues";

export default signedInPage(async (actor, params) => {
  const [queue] = await listQueues(actor, parseOrRefuse(ById, params).id);
  if (queue) return <ReviewScreen queue={queue} reviewerId={actor.id} />;
  return (
    <Empty heading="h1" title="This queue is not open" action={<ButtonLink href="/review">All queues</ButtonLink>}>
      It has finished, or you may not review it.
    </Empty>
  );
});
