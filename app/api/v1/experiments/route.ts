import { endpoint } from "@/app/api/endpoint";
import { parseOrRefuse } from "@/lib/contracts/parse";
import { Draft, ExperimentFilter } from "@/lib/contracts/requests";
import type { Saved } from "@/lib/contracts/version";
import { readJson } from "@/lib/platform/http";
import { listExperiments } from "@/lib/stages/experiments/list-experiments";
import { saveDraft } from "@/lib/stages/experiments/save-draft";
import { summariseVersion } from "@/lib/stages/experiments/summarise-version";

export const GET = endpoint((actor, { params }) => listExperiments(actor, parseOrRefuse(ExperimentFilter, params)));

export const POST = endpoint(async (actor, { request }): Promise<Saved> => {
  const { overwrote, ...version } = await saveDraft(actor, await readJson(request, Draft));
  return { ...summariseVersion(version), overwrote };
});
