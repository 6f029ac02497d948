import { versionEndpoint } from "@/app/api/endpoint";
import { Decision } from "@/lib/contracts/requests";
import { readJson } from "@/lib/platform/http";
import { recordDecision } from "@/lib/stages/results/record-decision";

export const POST = versionEndpoint(async (actor, { key }, { request }) =>
  recordDecision(actor, key, await readJson(request, Decision)),
);
