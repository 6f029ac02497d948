import clsx from "clsx";
import { LoaderCircle } from "lucide-react";
import Link from "next/link";
import type { ComponentProps, ReactNode } from "react";

const LOOKS = {
  primary: "border-transparent bg-accent text-surface hover:opacity-90",
  plain: "border-edge bg-surface hover:bg-sunken",
  quiet: "border-transparent text-muted hover:bg-sunken hover:text-ink",
  danger: "border-edge bg-surface text-bad hover:bg-bad-soft",
};

export type Look = keyof typeof LOOKS;

export function buttonClass(look: Look = "plain", className?: string): string {
  const base =
    "inline-flex min-h-9 items-center justify-center gap-2 rounded-lg border px-3 font-medium whitespace-nowrap transition-colors";
  return clsx(
    base,
    "disabled:pointer-events-none disabled:opacity-45 print:hidden [&_svg]:size-4 [&_svg]:shrink-0",
    LOOKS[look],
    className,
  );
}

export function Button({
  look,
  busy,
  className,
  children,
  ...props
}: ComponentProps<"button"> & { look?: Look; busy?: boolean }): ReactNode {
  return (
    <button type="button" {...props} disabled={busy || props.disabled} className={buttonClass(look, className)}>
      {busy && <LoaderCircle className="animate-spin" />}
      {children}
    </button>
  );
}

export function ButtonLink({ look, className, ...props }: ComponentProps<typeof Link> & { look?: Look }): ReactNode {
  return <Link prefetch={false} {...props} className={buttonClass(look, className)} />;
}
