import { applicationEndpoint } from "@/app/api/endpoint";
import { StopReport } from "@/lib/contracts/forks";
import { readJson } from "@/lib/platform/http";
import { reportStop } from "@/lib/stages/forks/report-stop";

export const POST = applicationEndpoint(async (caller, { request }) =>
  reportStop(caller, await readJson(request, StopReport)),
);
