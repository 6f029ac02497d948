import { openEndpoint } from "@/app/api/endpoint";
import { redeemLink } from "@/lib/accounts/access-links";
import { Joining } from "@/lib/contracts/people";
import { readJson } from "@/lib/platform/http";

export const POST = openEndpoint(async ({ request }) => redeemLink(await readJson(request, Joining)));
