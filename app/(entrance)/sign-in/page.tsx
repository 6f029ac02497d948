import type { ReactNode } from "react";
import type { PageProps } from "@/app/signed-in";
import { DemoSignIn, PasswordSignIn } from "@/components/people/entrance-forms";
import { Card } from "@/components/ui/card";
import { PageHeader } from "@/components/ui/page-header";
import { settings } from "@/lib/platform/settings";

/** A path on this site, and never an address that only looks like one, such as //example.com. */
function localPath(path: unknown): string {
  return typeof path === "string" && /^\/(?!\/)[\w\-./?=&%+]*$/.test(path) ? path : "/";
}

export default async function SignInPage({ searchParams }: PageProps): Promise<ReactNode> {
  const next = localPath((await searchParams).next);
  const isDemo = settings().DOCKET_DEMO;
  return (
    <>
      <PageHeader title={isDemo ? "Choose a role" : "Sign in"}>
        {isDemo && "This is the demo. Its people, conversations and results are all simulated."}
      </PageHeader>
      <Card>{isDemo ? <DemoSignIn next={next} /> : <PasswordSignIn next={next} />}</Card>
    </>
  );
}
