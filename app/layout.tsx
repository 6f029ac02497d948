import { cookies } from "next/headers";
import type { ReactNode } from "react";
import { QueryProvider } from "@/components/shell/query-provider";
import "./globals.css";

export default async function RootLayout({ children }: { children: ReactNode }): Promise<ReactNode> {
  return (
    <html lang="en" data-theme={(await cookies()).get("docket-theme")?.value ?? "system"}>
      <body>
        <QueryProvider>{children}</QueryProvider>
      </body>
    </html>
  );
}
