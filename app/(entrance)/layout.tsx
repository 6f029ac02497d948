import type { ReactNode } from "react";
import { Logo } from "@/components/shell/logo";

export default function EntranceLayout({ children }: { children: ReactNode }): ReactNode {
  return (
    <main className="mx-auto flex min-h-dvh max-w-md flex-col justify-center gap-6 p-6">
      <Logo />
      {children}
    </main>
  );
}
