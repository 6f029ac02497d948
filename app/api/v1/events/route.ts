import { applicationEndpoint } from "@/app/api/endpoint";
import { EventBatch, MOST_EVENT_BYTES } from "@/lib/contracts/events";
import { readJson } from "@/lib/platform/http";
import { receiveEvents } from "@/lib/stages/ingest/receive-events";

export const POST = applicationEndpoint(async (caller, { request }) =>
  receiveEvents(caller, (await readJson(request, EventBatch, MOST_EVENT_BYTES)).events),
);
