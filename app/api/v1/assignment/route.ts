import { z } from "zod";
import { applicationEndpoint } from "@/app/api/endpoint";
import { parseOrRefuse } from "@/lib/contracts/parse";
import { shutdown } from "@/lib/platform/shutdown";
import { readAssignment } from "@/lib/stages/watch/read-assignment";

const Query = z.object({ wait: z.coerce.number().min(0).max(60).default(0) });

export const GET = applicationEndpoint(async (caller, { request, params }) => {
  const deadline = Date.now() + parseOrRefuse(Query, params).wait * 1000;
  const isPatient = (): boolean => Date.now() < deadline && !request.signal.aborted && !shutdown.hasBegun;
  // A proxy that compresses the answer may weaken its tag.
  const has = /"(.*)"/.exec(request.headers.get("if-none-match") ?? "")?.[1];

  const { tag, configuration } = await readAssignment(caller, has, isPatient);
  const headers = { etag: `"${tag}"`, ...(shutdown.hasBegun && { connection: "close" }) };
  return configuration ? Response.json(configuration, { headers }) : new Response(null, { status: 304, headers });
});
