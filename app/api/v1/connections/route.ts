import { endpoint } from "@/app/api/endpoint";
import { listConnections, saveConnection } from "@/lib/accounts/connections";
import { ConnectionChange } from "@/lib/contracts/judge";
import { readJson } from "@/lib/platform/http";

export const GET = endpoint(async (actor) => ({ connections: await listConnections(actor) }));

export const POST = endpoint(async (actor, { request }) =>
  saveConnection(actor, await readJson(request, ConnectionChange)),
);
