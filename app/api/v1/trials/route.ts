import { endpoint } from "@/app/api/endpoint";
import { Trial } from "@/lib/contracts/judge";
import { readJson } from "@/lib/platform/http";
import { startTrial } from "@/lib/stages/calibration/start-trial";

export const POST = endpoint(async (actor, { request }) => startTrial(actor, await readJson(request, Trial)));
