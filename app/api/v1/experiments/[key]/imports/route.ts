import { versionEndpoint } from "@/app/api/endpoint";
import { ImportOptions, MAX_FILE_BYTES } from "@/lib/contracts/imports";
import { parseOrRefuse } from "@/lib/contracts/parse";
import { readBody } from "@/lib/platform/http";
import { importFile } from "@/lib/stages/ingest/import-file";

export const POST = versionEndpoint((actor, ref, { request, params: { key, version, ...query } }) => {
  const options = parseOrRefuse(ImportOptions, { ...query, map: request.nextUrl.searchParams.getAll("map") });
  return importFile(actor, ref, readBody(request, MAX_FILE_BYTES), options);
});
