import { endpoint } from "@/app/api/endpoint";
import { changePolicy } from "@/lib/accounts/workspace";
import { Policy } from "@/lib/contracts/people";
import { readJson } from "@/lib/platform/http";

export const PUT = endpoint(async (actor, { request }) => changePolicy(actor, await readJson(request, Policy)));
