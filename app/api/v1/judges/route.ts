import { endpoint } from "@/app/api/endpoint";
import { listJudges } from "@/lib/stages/calibration/read-judges";

export const GET = endpoint(async (actor) => ({ judges: await listJudges(actor) }));
