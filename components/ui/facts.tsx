import type { ReactNode } from "react";

/** A term with nothing to say is left out. */
export function Facts({ facts }: { facts: Record<string, ReactNode> }): ReactNode {
  return (
    <dl className="space-y-2.5">
      {Object.entries(facts)
        .filter(([, value]) => Boolean(value))
        .map(([term, value]) => (
          <div key={term} className="grid gap-x-4 sm:grid-cols-[8.5rem_minmax(0,1fr)]">
            <dt className="text-muted">{term}</dt>
            <dd className="min-w-0 whitespace-pre-line wrap-anywhere">{value}</dd>
          </div>
        ))}
    </dl>
  );
}
