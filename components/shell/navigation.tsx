"use client";

import clsx from "clsx";
import { LogOut, SunMoon } from "lucide-react";
import { signOut } from "next-auth/react";
import Link from "next/link";
import { usePathname } from "next/navigation";
import type { ReactNode } from "react";
import { Button, ButtonLink } from "../ui/button";
import { Logo } from "./logo";

function toggleTheme(): void {
  const { dataset } = document.documentElement;
  const isDark =
    dataset.theme === "system" ? matchMedia("(prefers-color-scheme: dark)").matches : dataset.theme === "dark";
  dataset.theme = isDark ? "light" : "dark";
  document.cookie = `docket-theme=${dataset.theme}; path=/; max-age=31536000; samesite=lax`;
}

export function Navigation({ name, links }: { name: string; links: { href: string; label: string }[] }): ReactNode {
  const pathname = usePathname();
  const isCurrent = (href: string): boolean => (href === "/" ? pathname === href : pathname.startsWith(href));
  return (
    <div className="mx-auto flex max-w-6xl flex-wrap items-center gap-x-8 px-4 sm:px-6">
      <Link href="/" prefetch={false} className="py-3">
        <Logo />
      </Link>
      <nav aria-label="Main" className="order-last flex w-full flex-wrap gap-x-5 self-stretch md:order-none md:w-auto">
        {links.map(({ href, label }) => (
          <Link
            key={href}
            href={href}
            prefetch={false}
            aria-current={isCurrent(href) ? "page" : undefined}
            className={clsx(
              "flex items-center border-b-2 py-2 font-medium -outline-offset-2",
              isCurrent(href) ? "border-accent" : "text-muted hover:text-ink border-transparent",
            )}
          >
            {label}
          </Link>
        ))}
      </nav>
      <div className="ms-auto -me-3 flex">
        <ButtonLink href="/account" look="quiet" aria-label={`Account of ${name}`}>
          <span className="max-w-28 truncate sm:max-w-48">{name}</span>
        </ButtonLink>
        <Button look="quiet" aria-label="Switch between light and dark" title="Light or dark" onClick={toggleTheme}>
          <SunMoon />
        </Button>
        <Button
          look="quiet"
          aria-label="Sign out"
          title="Sign out"
          onClick={() => void signOut({ redirect: false }).then(() => location.assign("/sign-in"))}
        >
          <LogOut />
        </Button>
      </div>
    </div>
  );
}
