import { versionEndpoint } from "@/app/api/endpoint";
import { readVersion } from "@/lib/stages/experiments/read-version";

export const GET = versionEndpoint((actor, ref) => readVersion(actor, ref));
