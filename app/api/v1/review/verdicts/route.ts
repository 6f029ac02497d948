import { endpoint } from "@/app/api/endpoint";
import { Verdict } from "@/lib/contracts/review";
import { readJson } from "@/lib/platform/http";
import { storeVerdict } from "@/lib/stages/review/store-verdict";

export const POST = endpoint(async (actor, { request }) => storeVerdict(actor, await readJson(request, Verdict)));
