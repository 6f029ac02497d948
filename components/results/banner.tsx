import clsx from "clsx";
import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { TINT, type Tone } from "../ui/tone";

type Props = { name: string; above: string; headline: string; Icon: LucideIcon; tone?: Tone; children: ReactNode };

/** Opens a result page. Of two banners, only the one that has the last word has a tone. */
export function Banner({ name, above, headline, Icon, tone, children }: Props): ReactNode {
  return (
    <section
      aria-label={name}
      className={clsx(
        "break-inside-avoid rounded-xl border p-5 sm:p-6",
        tone ? [TINT[tone], "border-current/20"] : "bg-surface",
      )}
    >
      <h2 className="font-semibold">
        <span className={clsx("block text-xs tracking-wide uppercase", !tone && "text-muted")}>{above}</span>{" "}
        <span className={clsx("flex items-center gap-2 tracking-tight wrap-anywhere", tone ? "text-2xl" : "text-lg")}>
          <Icon className="size-[1em] shrink-0" strokeWidth={2.5} /> {headline}
        </span>
      </h2>
      <div className="text-ink mt-3 max-w-4xl text-[0.9375rem]">{children}</div>
    </section>
  );
}
