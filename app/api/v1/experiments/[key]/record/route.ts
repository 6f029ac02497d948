import { versionEndpoint } from "@/app/api/endpoint";
import { readRecordDocument } from "@/lib/stages/results/read-record";

export const GET = versionEndpoint(
  async (actor, ref) =>
    new Response(await readRecordDocument(actor, ref), { headers: { "content-type": "application/json" } }),
);
