import { recordEndpoint } from "@/app/api/record-endpoint";
import { parseOrRefuse } from "@/lib/contracts/parse";
import { ById } from "@/lib/contracts/requests";
import { revokeShareLink } from "@/lib/stages/results/share-links";

export const DELETE = recordEndpoint((actor, digest, { params }) =>
  revokeShareLink(actor, digest, parseOrRefuse(ById, params).id),
);
