import { endpoint } from "@/app/api/endpoint";
import { exportAudit } from "@/lib/accounts/audit-log";
import { linesResponse } from "@/lib/platform/http";

export const GET = endpoint(async (actor) => linesResponse(exportAudit(actor)));
