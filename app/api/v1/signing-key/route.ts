import { openEndpoint } from "@/app/api/endpoint";
import { publicKeyOf } from "@/lib/platform/seal";
import { settings } from "@/lib/platform/settings";

export const GET = openEndpoint(
  async () =>
    new Response(publicKeyOf(settings().DOCKET_SIGNING_KEY), { headers: { "content-type": "application/x-pem-file" } }),
);
