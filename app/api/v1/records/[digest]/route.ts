import { recordEndpoint } from "@/app/api/record-endpoint";
import { readRecordDocument } from "@/lib/stages/results/read-record";

export const GET = recordEndpoint(
  async (actor, digest) =>
    new Response(await readRecordDocument(actor, { digest }), { headers: { "content-type": "application/json" } }),
);
