import { endpoint } from "@/app/api/endpoint";
import { changePassword } from "@/lib/accounts/passwords";
import { PasswordChange } from "@/lib/contracts/people";
import { readJson } from "@/lib/platform/http";

export const PUT = endpoint(async (actor, { request }) =>
  changePassword(actor, await readJson(request, PasswordChange)),
);
