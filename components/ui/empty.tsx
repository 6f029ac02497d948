import type { ReactNode } from "react";

type Props = { title: string; heading?: "h1" | "h2"; action?: ReactNode; children?: ReactNode };

/** With `heading="h1"` it is the whole page, and names it. */
export function Empty({ title, heading: Heading = "h2", action, children }: Props): ReactNode {
  return (
    <div className="border-edge flex flex-col items-center gap-2 rounded-xl border border-dashed px-6 py-12 text-center">
      {Heading === "h1" && <title>{`${title} · Docket`}</title>}
      <Heading className="text-base font-semibold">{title}</Heading>
      <p className="text-muted max-w-md">{children}</p>
      {action && <div className="mt-2">{action}</div>}
    </div>
  );
}
