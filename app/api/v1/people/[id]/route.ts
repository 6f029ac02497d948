import { endpoint } from "@/app/api/endpoint";
import { changeAccess } from "@/lib/accounts/people";
import { parseOrRefuse } from "@/lib/contracts/parse";
import { Access } from "@/lib/contracts/people";
import { ById } from "@/lib/contracts/requests";
import { readJson } from "@/lib/platform/http";

export const PUT = endpoint(async (actor, { request, params }) =>
  changeAccess(actor, parseOrRefuse(ById, params).id, await readJson(request, Access)),
);
