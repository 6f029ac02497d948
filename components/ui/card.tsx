import clsx from "clsx";
import type { ReactNode } from "react";

type Props = {
  title?: string;
  hint?: ReactNode;
  aside?: ReactNode;
  /** For tables and lists that run from edge to edge. */
  flush?: boolean;
  children: ReactNode;
};

export function Card({ title, hint, aside, flush, children }: Props): ReactNode {
  return (
    <section aria-label={title} className="bg-surface min-w-0 rounded-xl border print:break-inside-avoid">
      {title && (
        <header
          className={clsx("flex flex-wrap items-start justify-between gap-x-4 gap-y-2 px-5 pt-4", flush && "pb-3")}
        >
          <div className="min-w-0 flex-1 basis-48">
            <h2 className="text-base font-semibold wrap-anywhere">{title}</h2>
            {hint && <p className="text-muted">{hint}</p>}
          </div>
          {aside}
        </header>
      )}
      <div className={clsx(flush ? title && "border-t" : ["space-y-4 p-5", title && "pt-3 empty:py-2"])}>
        {children}
      </div>
    </section>
  );
}
