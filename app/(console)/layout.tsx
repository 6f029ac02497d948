import type { ReactNode } from "react";
import { requireActor } from "@/app/signed-in";
import { LeftoverVerdicts } from "@/components/review/leftover-verdicts";
import { DemoNotice } from "@/components/shell/demo-notice";
import { Navigation } from "@/components/shell/navigation";
import { settings } from "@/lib/platform/settings";
import { whyNotRead } from "@/lib/rules/permissions";

export default async function ConsoleLayout({ children }: { children: ReactNode }): Promise<ReactNode> {
  const actor = await requireActor();
  const links = [
    { href: "/", label: "Home", shown: true },
    { href: "/experiments", label: "Experiments", shown: !whyNotRead(actor) },
    { href: "/decisions", label: "Decisions", shown: !whyNotRead(actor) },
    { href: "/monitors", label: "Monitors", shown: !whyNotRead(actor) },
    { href: "/judges", label: "Judges", shown: !whyNotRead(actor) },
    { href: "/metrics", label: "Metrics", shown: !whyNotRead(actor) },
    { href: "/review", label: "Review", shown: actor.roles.includes("reviewer") },
    { href: "/audit", label: "Audit log", shown: actor.roles.includes("admin") },
    { href: "/admin", label: "Admin", shown: actor.roles.includes("admin") },
  ];
  return (
    <>
      <header className="bg-surface border-b">
        {settings().DOCKET_DEMO && <DemoNotice>Sign out to try another role.</DemoNotice>}
        <div className="print:hidden">
          <Navigation name={actor.name} links={links.filter(({ shown }) => shown)} />
        </div>
      </header>
      <main className="mx-auto max-w-6xl space-y-6 px-4 py-8 sm:px-6">
        {actor.roles.includes("reviewer") && <LeftoverVerdicts reviewerId={actor.id} />}
        {children}
      </main>
    </>
  );
}
