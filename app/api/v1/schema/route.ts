import { openEndpoint } from "@/app/api/endpoint";
import { definitionJsonSchema } from "@/lib/contracts/definition";

export const GET = openEndpoint(async () => definitionJsonSchema());
