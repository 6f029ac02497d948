import type { ReactNode } from "react";

export function Code({ children }: { children: ReactNode }): ReactNode {
  return <code className="bg-sunken text-ink rounded px-1.5 py-0.5 font-mono text-xs wrap-anywhere">{children}</code>;
}

export function CodeBlock({ children }: { children: ReactNode }): ReactNode {
  return (
    <pre className="bg-sunken rounded-lg p-3 font-mono text-xs leading-relaxed whitespace-pre-wrap wrap-anywhere">
      {children}
    </pre>
  );
}

export function Key({ children }: { children: ReactNode }): ReactNode {
  return (
    <kbd className="border-edge text-muted inline-block min-w-5 rounded border px-1 text-center font-sans text-xs">
      {children}
    </kbd>
  );
}
