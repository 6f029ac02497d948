import { endpoint } from "@/app/api/endpoint";
import { Claim } from "@/lib/contracts/review";
import { readJson } from "@/lib/platform/http";
import { claimItems } from "@/lib/stages/review/claim-items";

export const POST = endpoint(async (actor, { request }) => claimItems(actor, await readJson(request, Claim)));
