import type { Metadata } from "next";
import { connection } from "next/server";
import type { ReactNode } from "react";
import { DemoNotice } from "@/components/shell/demo-notice";
import { Logo } from "@/components/shell/logo";
import { settings } from "@/lib/platform/settings";

export const metadata: Metadata = { robots: "noindex, nofollow" };

export default async function SharedLayout({ children }: { children: ReactNode }): Promise<ReactNode> {
  // The settings do not exist while the console is being built.
  await connection();
  return (
    <>
      <header className="bg-surface border-b">
        {settings().DOCKET_DEMO && <DemoNotice />}
        <div className="mx-auto max-w-6xl px-4 py-3 sm:px-6">
          <Logo />
        </div>
      </header>
      <main className="mx-auto max-w-6xl space-y-6 px-4 py-8 sm:px-6">{children}</main>
    </>
  );
}
