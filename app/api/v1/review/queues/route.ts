import { endpoint } from "@/app/api/endpoint";
import { listQueues } from "@/lib/stages/review/open-queues";

export const GET = endpoint(async (actor) => ({ queues: await listQueues(actor) }));
