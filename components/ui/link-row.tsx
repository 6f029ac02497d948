import { ChevronRight } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";

export function LinkRow({
  href,
  title,
  detail,
  children,
}: {
  href: string;
  title: string;
  detail: ReactNode;
  children?: ReactNode;
}): ReactNode {
  return (
    <li className="group">
      <Link
        href={href}
        prefetch={false}
        className="hover:bg-sunken/60 flex items-center gap-3 px-5 py-3 -outline-offset-2 group-last:rounded-b-xl"
      >
        <span className="flex min-w-0 flex-1 flex-wrap items-center justify-between gap-x-6 gap-y-1">
          <span className="min-w-0 flex-1 basis-64">
            <span className="block font-medium wrap-anywhere">{title}</span>
            <span className="text-muted block text-[13px] wrap-anywhere">{detail}</span>
          </span>
          {children}
        </span>
        <ChevronRight className="text-muted size-4 shrink-0" />
      </Link>
    </li>
  );
}
