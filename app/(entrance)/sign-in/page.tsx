import type { ReactNode } from "react";
import type { PageProps } from "@/app/signed-in";
import { DemoSignIn, PasswordSignIn, SingleSignOn } from "@/components/people/entrance-forms";
import { Card } from "@/components/ui/card";
import { Notice } from "@/components/ui/notice";
import { PageHeader } from "@/components/ui/page-header";
import { settings } from "@/lib/platform/settings";

const NOT_ADMITTED = "That account has no access here. It needs a verified email address that an admin has invited.";

/** A path on this site, and never an address that only looks like one, such as //example.com. */
function localPath(path: unknown): string {
  return typeof path === "string" && /^\/(?!\/)[\w\-./?=&%+]*$/.test(path) ? path : "/";
}

export default async function SignInPage({ searchParams }: PageProps): Promise<ReactNode> {
  const { next: wanted, error } = await searchParams;
  const next = localPath(wanted);
  const { DOCKET_DEMO: isDemo, DOCKET_OIDC_ISSUER } = settings();
  return (
    <>
      <PageHeader title={isDemo ? "Choose a role" : "Sign in"}>
        {isDemo && "This is the demo. Its people, conversations and results are all simulated."}
      </PageHeader>
      <Card>
        {error && (
          <Notice tone="bad">
            {error === "AccessDenied" ? NOT_ADMITTED : "Signing in failed. The server’s log has the cause."}
          </Notice>
        )}
        {DOCKET_OIDC_ISSUER && <SingleSignOn next={next} />}
        {isDemo ? <DemoSignIn next={next} /> : <PasswordSignIn next={next} />}
      </Card>
    </>
  );
}
