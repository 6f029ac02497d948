import { endpoint } from "@/app/api/endpoint";
import { removeConnection } from "@/lib/accounts/connections";
import { parseOrRefuse } from "@/lib/contracts/parse";
import { Key } from "@/lib/contracts/primitives";

export const DELETE = endpoint((actor, { params }) => removeConnection(actor, parseOrRefuse(Key, params.key)));
