import type { ReactNode } from "react";

export function DemoNotice({ children }: { children?: ReactNode }): ReactNode {
  return (
    <p className="bg-accent-soft px-4 py-1 text-center text-xs">
      Demo: all people, conversations, labels and results are simulated. {children}
    </p>
  );
}
