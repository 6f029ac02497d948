import { endpoint } from "@/app/api/endpoint";
import { MonitorAddress, MonitorChange } from "@/lib/contracts/monitors";
import { parseOrRefuse } from "@/lib/contracts/parse";
import { readJson } from "@/lib/platform/http";
import { readCatalogue } from "@/lib/stages/experiments/catalogue";
import { readMonitor } from "@/lib/stages/monitors/read-monitors";
import { removeMonitor } from "@/lib/stages/monitors/remove-monitor";
import { saveMonitor } from "@/lib/stages/monitors/save-monitor";

export const GET = endpoint((actor, { params }) => readMonitor(actor, parseOrRefuse(MonitorAddress, params)));

export const PUT = endpoint(async (actor, { request, params }) => {
  const settings = { ...(await readJson(request, MonitorChange)), key: parseOrRefuse(MonitorAddress, params).key };
  return saveMonitor(actor, settings, { as: "changed", catalogue: await readCatalogue() });
});

export const DELETE = endpoint((actor, { params }) => removeMonitor(actor, parseOrRefuse(MonitorAddress, params).key));
