import { Readable } from "node:stream";
import { endpoint } from "@/app/api/endpoint";
import { exportAudit } from "@/lib/accounts/audit-log";

export const GET = endpoint(async (actor) => {
  const body = Readable.toWeb(Readable.from(exportAudit(actor), { objectMode: false })) as ReadableStream;
  return new Response(body, { headers: { "content-type": "application/jsonl" } });
});
