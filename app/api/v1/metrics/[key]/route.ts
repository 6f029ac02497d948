import { endpoint } from "@/app/api/endpoint";
import { MetricContract } from "@/lib/contracts/metric";
import { parseOrRefuse } from "@/lib/contracts/parse";
import { Name } from "@/lib/contracts/primitives";
import { readJson } from "@/lib/platform/http";
import { removeMetric, saveMetric } from "@/lib/stages/experiments/catalogue";

export const PUT = endpoint(async (actor, { request, params }) =>
  saveMetric(actor, { ...(await readJson(request, MetricContract)), key: parseOrRefuse(Name, params.key) }, "changed"),
);

export const DELETE = endpoint((actor, { params }) => removeMetric(actor, parseOrRefuse(Name, params.key)));
