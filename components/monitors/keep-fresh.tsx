"use client";

import { useRouter } from "next/navigation";
import { useEffect } from "react";

/** Redraws the page as the worker goes round: soon, while a monitor waits for its first round. */
export function KeepFresh({ isWaiting }: { isWaiting: boolean }): null {
  const router = useRouter();
  useEffect(() => {
    const timer = setInterval(() => document.hidden || router.refresh(), isWaiting ? 1000 : 30_000);
    return () => clearInterval(timer);
  }, [router, isWaiting]);
  return null;
}
