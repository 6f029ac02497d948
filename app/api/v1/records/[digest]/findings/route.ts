import { recordEndpoint } from "@/app/api/record-endpoint";
import { exportFindings } from "@/lib/stages/results/export-findings";

export const GET = recordEndpoint(
  async (actor, digest) =>
    new Response(await exportFindings(actor, digest), { headers: { "content-type": "text/csv; charset=utf-8" } }),
);
