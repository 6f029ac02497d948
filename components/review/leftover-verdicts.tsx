"use client";

import { useQuery } from "@tanstack/react-query";
import { usePathname } from "next/navigation";
import { type ReactNode, useState } from "react";
import { Notice } from "../ui/notice";
import { outboxOf } from "./outbox";

/** Sends what an outage left in the browser, from any page, since its reviewer may never open that queue again. */
export function LeftoverVerdicts({ reviewerId }: { reviewerId: string }): ReactNode {
  const [refusal, setRefusal] = useState<Error | null>(null);
  const pathname = usePathname();
  useQuery({
    queryKey: ["leftover verdicts", pathname],
    retry: true,
    gcTime: 0,
    queryFn: () =>
      outboxOf(reviewerId)
        .send(setRefusal)
        .then(() => null),
  });
  return refusal && <Notice tone="bad">A verdict that you gave earlier was not stored. {refusal.message}</Notice>;
}
