import { applicationEndpoint } from "@/app/api/endpoint";
import { MOST_PAIR_BYTES, PairBatch } from "@/lib/contracts/forks";
import { readJson } from "@/lib/platform/http";
import { receivePairs } from "@/lib/stages/forks/receive-pairs";

export const POST = applicationEndpoint(async (caller, { request }) =>
  receivePairs(caller, await readJson(request, PairBatch, MOST_PAIR_BYTES)),
);
