import clsx from "clsx";
import { CircleCheck, CircleX, Info, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { TINT, type Tone } from "./tone";

const ICONS = { neutral: Info, accent: Info, good: CircleCheck, warn: TriangleAlert, bad: CircleX };

export function Notice({ tone = "neutral", children }: { tone?: Tone; children: ReactNode }): ReactNode {
  const Icon = ICONS[tone];
  return (
    <div
      role={tone === "bad" ? "alert" : "status"}
      className={clsx("flex gap-2.5 rounded-lg px-3.5 py-2.5", TINT[tone])}
    >
      <Icon className="mt-[3px] size-4 shrink-0" />
      <div className="text-ink min-w-0 flex-1 whitespace-pre-line wrap-anywhere">{children}</div>
    </div>
  );
}

export function ErrorNotice({ error }: { error: Error | null }): ReactNode {
  return error && <Notice tone="bad">{error.message}</Notice>;
}
