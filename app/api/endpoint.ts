import type { NextRequest } from "next/server";
import { holderOfToken } from "@/lib/accounts/actors";
import { actorOfCookie, sessionCookieName } from "@/lib/accounts/sign-in";
import { parseOrRefuse } from "@/lib/contracts/parse";
import type { Actor, IngestKey } from "@/lib/contracts/people";
import { forbidden, Refusal, unauthenticated } from "@/lib/contracts/refusal";
import { VersionAddress } from "@/lib/contracts/requests";
import type { VersionRef } from "@/lib/contracts/version";
import { problemResponse } from "@/lib/platform/http";
import { settings } from "@/lib/platform/settings";

/** `params` holds the path's parameters and the query's. */
export type Call = { request: NextRequest; params: Record<string, string> };
export type Handler = (request: NextRequest, context: { params: Promise<object> }) => Promise<Response>;

/** A browser sends its cookie with any site's request, and says in Origin whose request it is. */
function isSameOrigin({ method, headers }: NextRequest): boolean {
  const ours = [settings().DOCKET_PUBLIC_URL, `http://${headers.get("host")}`];
  return method === "GET" || ours.includes(headers.get("origin") ?? "");
}

export async function identify(request: NextRequest): Promise<Actor | IngestKey> {
  const { headers } = request;
  const bearer = /^Bearer +(\S+)$/i.exec(headers.get("authorization") ?? "")?.[1] ?? headers.get("x-api-key");
  const actor = bearer
    ? await holderOfToken(bearer)
    : await actorOfCookie(request.cookies.get(sessionCookieName())?.value);
  if (!actor) {
    throw new Refusal(
      unauthenticated("unauthenticated", bearer ? "This token is unknown or revoked." : "Sign in, or send a token."),
    );
  }
  if (!bearer && !isSameOrigin(request))
    throw new Refusal(forbidden("cross-site", "This request came from another site."));
  return actor;
}

/** For the few routes that need no sign-in. Answers with what `handle` returns, as JSON, or with a problem document. */
export function openEndpoint(handle: (call: Call) => Promise<unknown>): Handler {
  return async (request, context) => {
    try {
      const params = { ...Object.fromEntries(request.nextUrl.searchParams), ...(await context.params) };
      const result = await handle({ request, params });
      return result instanceof Response ? result : Response.json(result ?? {});
    } catch (error) {
      return problemResponse(error);
    }
  };
}

/** For the routes that an application calls, which take an ingest key too. */
export function applicationEndpoint(handle: (caller: Actor | IngestKey, call: Call) => Promise<unknown>): Handler {
  return openEndpoint(async (call) => handle(await identify(call.request), call));
}

export function endpoint(handle: (actor: Actor, call: Call) => Promise<unknown>): Handler {
  return applicationEndpoint(async (caller, call) => {
    if ("ingestKey" in caller)
      throw new Refusal(forbidden("person-required", "An ingest key cannot do this. Use a personal token."));
    return handle(caller, call);
  });
}

/** For routes under an experiment's key, which take `?version=`. */
export function versionEndpoint(handle: (actor: Actor, ref: VersionRef, call: Call) => Promise<unknown>): Handler {
  return endpoint((actor, call) => handle(actor, parseOrRefuse(VersionAddress, call.params), call));
}
