import { versionEndpoint } from "@/app/api/endpoint";
import { linesResponse } from "@/lib/platform/http";
import { exportPairs } from "@/lib/stages/exports/read-pairs";

export const GET = versionEndpoint(async (actor, ref) => linesResponse(await exportPairs(actor, ref)));
