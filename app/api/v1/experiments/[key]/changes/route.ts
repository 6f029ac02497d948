import { versionEndpoint } from "@/app/api/endpoint";
import { Reading } from "@/lib/contracts/requests";
import { readJson } from "@/lib/platform/http";
import { compareVersion, noteReading } from "@/lib/stages/experiments/compare-version";

export const GET = versionEndpoint(async (actor, ref) => ({ comparisons: await compareVersion(actor, ref) }));

export const POST = versionEndpoint(async (actor, ref, { request }) =>
  noteReading(actor, ref, (await readJson(request, Reading)).revision),
);
