import { endpoint } from "@/app/api/endpoint";
import { MonitorSettings } from "@/lib/contracts/monitors";
import { readJson } from "@/lib/platform/http";
import { readCatalogue } from "@/lib/stages/experiments/catalogue";
import { listMonitors } from "@/lib/stages/monitors/read-monitors";
import { saveMonitor } from "@/lib/stages/monitors/save-monitor";

export const GET = endpoint(async (actor) => ({ monitors: await listMonitors(actor) }));

export const POST = endpoint(async (actor, { request }) =>
  saveMonitor(actor, await readJson(request, MonitorSettings), { as: "new", catalogue: await readCatalogue() }),
);
