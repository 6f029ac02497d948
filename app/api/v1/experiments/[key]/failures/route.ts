import { z } from "zod";
import { versionEndpoint } from "@/app/api/endpoint";
import { Triage } from "@/lib/contracts/triage";
import { parseOrRefuse } from "@/lib/contracts/parse";
import { Page } from "@/lib/contracts/primitives";
import { readJson } from "@/lib/platform/http";
import { listFailures } from "@/lib/stages/checks/list-failures";
import { triageFailures } from "@/lib/stages/checks/triage-failures";

export const GET = versionEndpoint((actor, ref, { params }) =>
  listFailures(actor, ref, parseOrRefuse(z.object({ page: Page }), params).page),
);

export const POST = versionEndpoint(async (actor, ref, { request }) =>
  triageFailures(actor, ref, await readJson(request, Triage)),
);
