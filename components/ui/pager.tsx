import type { ReactNode } from "react";
import { ButtonLink } from "./button";

/** Keeps the rest of the address's query as it is. */
export function Pager({
  page,
  pages,
  query,
}: {
  page: number;
  pages: number;
  query: Record<string, string | undefined>;
}): ReactNode {
  if (pages <= 1) return null;
  return (
    <nav aria-label="Pages" className="grid grid-cols-3 items-center">
      <div>{page > 1 && <ButtonLink href={{ query: { ...query, page: page - 1 } }}>Previous</ButtonLink>}</div>
      <p className="text-muted text-center">
        Page {page} of {pages}
      </p>
      <div className="text-end">
        {page < pages && <ButtonLink href={{ query: { ...query, page: page + 1 } }}>Next</ButtonLink>}
      </div>
    </nav>
  );
}
