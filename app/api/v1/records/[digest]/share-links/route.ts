import { recordEndpoint } from "@/app/api/record-endpoint";
import { NewShareLink } from "@/lib/contracts/results";
import { readJson } from "@/lib/platform/http";
import { createShareLink, listShareLinks } from "@/lib/stages/results/share-links";

export const GET = recordEndpoint(async (actor, digest) => ({ links: await listShareLinks(actor, digest) }));

export const POST = recordEndpoint(async (actor, digest, { request }) =>
  createShareLink(actor, digest, await readJson(request, NewShareLink)),
);
