import { endpoint } from "@/app/api/endpoint";
import { revokeToken } from "@/lib/accounts/tokens";
import { parseOrRefuse } from "@/lib/contracts/parse";
import { ById } from "@/lib/contracts/requests";

export const DELETE = endpoint((actor, { params }) => revokeToken(actor, "personal", parseOrRefuse(ById, params).id));
