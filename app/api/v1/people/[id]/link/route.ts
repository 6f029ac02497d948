import { endpoint } from "@/app/api/endpoint";
import { issuePasswordLink } from "@/lib/accounts/access-links";
import { parseOrRefuse } from "@/lib/contracts/parse";
import { ById } from "@/lib/contracts/requests";

export const POST = endpoint(async (actor, { params }) => ({
  link: await issuePasswordLink(actor, parseOrRefuse(ById, params).id),
}));
