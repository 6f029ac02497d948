"use client";

import { useQuery } from "@tanstack/react-query";
import { useRouter } from "next/navigation";
import type { VersionView } from "@/lib/contracts/version";
import { callApi } from "../api";

type Progress = Pick<VersionView, "state" | "waitsFor" | "review" | "judging" | "failures" | "live" | "fork">;

/** Redraws a version's page as its traffic, its review and the worker get on. */
export function LiveRefresh({ path, progress }: { path: string; progress: Progress }): null {
  const router = useRouter();
  useQuery({
    queryKey: ["progress", path],
    refetchInterval:
      progress.state === "running" ||
      progress.review?.status === "open" ||
      ["halves", "triage"].includes(progress.waitsFor ?? "")
        ? 3000
        : 700,
    async queryFn() {
      const latest = await callApi<VersionView>(path);
      const parts = Object.keys(progress) as (keyof Progress)[];
      if (parts.some((part) => JSON.stringify(latest[part]) !== JSON.stringify(progress[part]))) router.refresh();
      return latest.state;
    },
  });
  return null;
}
