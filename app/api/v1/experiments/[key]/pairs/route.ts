import { Readable } from "node:stream";
import { versionEndpoint } from "@/app/api/endpoint";
import { exportPairs } from "@/lib/stages/exports/read-pairs";

export const GET = versionEndpoint(async (actor, ref) => {
  const body = Readable.toWeb(Readable.from(await exportPairs(actor, ref), { objectMode: false })) as ReadableStream;
  return new Response(body, { headers: { "content-type": "application/jsonl" } });
});
