import { endpoint } from "@/app/api/endpoint";
import { Draft } from "@/lib/contracts/requests";
import { readJson } from "@/lib/platform/http";
import { previewDraft } from "@/lib/stages/experiments/preview-draft";

export const POST = endpoint(async (actor, { request }) =>
  previewDraft(actor, (await readJson(request, Draft)).source),
);
