import clsx from "clsx";
import type { ReactNode } from "react";
import { TINT, type Tone } from "./tone";

export function Badge({ tone = "neutral", children }: { tone?: Tone; children: ReactNode }): ReactNode {
  const shape =
    "inline-flex h-fit shrink-0 items-center gap-1 rounded-full px-2 py-0.5 text-xs font-medium whitespace-nowrap [&_svg]:size-3.5";
  return <span className={clsx(shape, TINT[tone])}>{children}</span>;
}
