import { endpoint } from "@/app/api/endpoint";
import { MetricContract } from "@/lib/contracts/metric";
import { readJson } from "@/lib/platform/http";
import { listCatalogue, saveMetric } from "@/lib/stages/experiments/catalogue";

export const GET = endpoint(async (actor) => ({ metrics: await listCatalogue(actor) }));

export const POST = endpoint(async (actor, { request }) =>
  saveMetric(actor, await readJson(request, MetricContract), "new"),
);
