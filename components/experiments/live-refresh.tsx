"use client";

import { useQuery } from "@tanstack/react-query";
import { useRouter } from "next/navigation";
import type { VersionView } from "@/lib/contracts/version";
import { callApi } from "../api";

/** Redraws a stopped version's page as the review and the worker get on. */
export function LiveRefresh({ path, review }: { path: string; review: VersionView["review"] }): null {
  const router = useRouter();
  useQuery({
    queryKey: ["progress", path],
    refetchInterval: review?.status === "open" ? 3000 : 700,
    async queryFn() {
      const latest = await callApi<VersionView>(path);
      if (latest.state !== "stopped" || JSON.stringify(latest.review) !== JSON.stringify(review)) router.refresh();
      return latest.state;
    },
  });
  return null;
}
