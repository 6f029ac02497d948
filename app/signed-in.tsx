import { cookies, headers } from "next/headers";
import { notFound, redirect } from "next/navigation";
import { cache, type ReactNode } from "react";
import { Empty } from "@/components/ui/empty";
import { actorOfCookie, sessionCookieName } from "@/lib/accounts/sign-in";
import type { Actor } from "@/lib/contracts/people";
import { Refusal } from "@/lib/contracts/refusal";

type Params = Record<string, string | undefined>;
export type PageProps = { params: Promise<Params>; searchParams: Promise<Params> };

export const requireActor = cache(async (): Promise<Actor> => {
  const actor = await actorOfCookie((await cookies()).get(sessionCookieName())?.value);
  if (actor) return actor;
  const path = (await headers()).get("x-docket-path") ?? "/";
  redirect(path === "/" ? "/sign-in" : `/sign-in?next=${encodeURIComponent(path)}`);
});

/** The pages' counterpart of `endpoint`. `params` holds the path's parameters and the query's, less the blank ones. */
export function signedInPage(
  render: (actor: Actor, params: Params) => Promise<ReactNode>,
): (props: PageProps) => Promise<ReactNode> {
  return async function Page({ params, searchParams }) {
    const actor = await requireActor();
    const given = Object.entries({ ...(await searchParams), ...(await params) }).filter(([, value]) => value);
    return render(actor, Object.fromEntries(given)).catch((error: unknown) => {
      if (!(error instanceof Refusal)) throw error;
      if (error.reason.kind !== "forbidden") notFound();
      return (
        <Empty heading="h1" title="This page is not open to you">
          {error.message}
        </Empty>
      );
    });
  };
}
