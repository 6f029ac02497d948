import { ofrepEndpoint } from "@/app/ofrep/endpoint";
import { digestOfText } from "@/lib/platform/digest";
import { evaluateFlags } from "@/lib/stages/watch/evaluate-flags";

export const POST = ofrepEndpoint(async (caller, context, { request }) => {
  const flags = await evaluateFlags(caller, context);
  const etag = `"${digestOfText(JSON.stringify([context, flags]))}"`;
  // The header may list several tags, and a proxy may have weakened them.
  return request.headers.get("if-none-match")?.includes(etag)
    ? new Response(null, { status: 304, headers: { etag } })
    : Response.json({ flags }, { headers: { etag } });
});
