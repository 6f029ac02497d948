import { endpoint } from "@/app/api/endpoint";
import { createToken } from "@/lib/accounts/tokens";
import { NewToken } from "@/lib/contracts/people";
import { readJson } from "@/lib/platform/http";

export const POST = endpoint(async (actor, { request }) =>
  createToken(actor, "personal", (await readJson(request, NewToken)).name),
);
