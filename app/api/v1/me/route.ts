import { identify, openEndpoint } from "@/app/api/endpoint";

export const GET = openEndpoint(({ request }) => identify(request));
