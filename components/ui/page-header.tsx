import type { ReactNode } from "react";

type Props = { title: string; above?: ReactNode; actions?: ReactNode; children?: ReactNode };

export function PageHeader({ title, above, actions, children }: Props): ReactNode {
  return (
    <header className="flex flex-wrap items-end justify-between gap-4">
      <title>{`${title} · Docket`}</title>
      <div className="min-w-0 space-y-1">
        {above && <div className="text-muted flex flex-wrap items-center gap-2">{above}</div>}
        <h1 className="text-2xl font-semibold tracking-tight wrap-anywhere">{title}</h1>
        {children && <p className="text-muted max-w-3xl">{children}</p>}
      </div>
      {actions && <div className="flex flex-wrap items-center gap-2">{actions}</div>}
    </header>
  );
}
