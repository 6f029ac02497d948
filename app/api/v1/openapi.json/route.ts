import { openEndpoint } from "@/app/api/endpoint";
import { openApiDocument } from "@/lib/contracts/openapi";
import { settings } from "@/lib/platform/settings";

let document: object | undefined;

export const GET = openEndpoint(async () => (document ??= openApiDocument(settings().DOCKET_PUBLIC_URL)));
