import { useQuery, useQueryClient } from "@tanstack/react-query";
import { useState } from "react";
import type { Claimed, ReviewItem, Verdict } from "@/lib/contracts/review";
import { ApiError, callApi } from "../api";
import { outboxOf } from "./outbox";

/** Pairs held ahead, so that the next one paints without waiting for the network. */
const AHEAD = 5;

export type Review = {
  item: ReviewItem | undefined;
  status: Claimed["status"] | undefined;
  answered: number;
  /** Verdicts are safe in the browser, and will be sent when this clears. */
  outage: Error | null;
  /** A verdict that the server will never take, such as one given after the review closed. */
  refusal: Error | null;
  answer: (verdict: Verdict) => void;
};

function isFinal(error: unknown): error is ApiError {
  return error instanceof ApiError && error.problem.status < 500 && error.problem.status !== 401;
}

export function useReview(queue: string, reviewerId: string): Review {
  const client = useQueryClient();
  const queryKey = ["review", queue];
  const outbox = outboxOf(reviewerId);
  const [answered, setAnswered] = useState<string[]>([]);
  const [refusal, setRefusal] = useState<Error | null>(null);

  async function sendPending(): Promise<void> {
    for (let [verdict] = outbox.pending(); verdict; [verdict] = outbox.pending()) {
      await callApi("review/verdicts", verdict).catch((error: unknown) => {
        if (!isFinal(error)) throw error;
        setRefusal(error);
      });
      outbox.remove(verdict.id);
    }
  }

  const { data, failureReason, refetch } = useQuery({
    queryKey,
    gcTime: 0,
    retry: true,
    retryDelay: (failures) => Math.min(5000, 250 * 2 ** failures),
    refetchInterval: ({ state }) => (state.data?.items.length === 0 ? 2000 : false),
    async queryFn(): Promise<Claimed> {
      await sendPending();
      const claimed = await callApi<Claimed>("review/claim", { queue, count: AHEAD });
      // The pair on screen stays there, whatever order the server now prefers.
      const held = claimed.status === "finished" ? [] : (client.getQueryData<Claimed>(queryKey)?.items ?? []);
      const known = new Set([...held, ...outbox.pending()].map(({ id }) => id));
      return { ...claimed, items: [...held, ...claimed.items.filter(({ id }) => !known.has(id))] };
    },
  });

  return {
    item: data?.items.find(({ id }) => !answered.includes(id)),
    status: data?.status,
    answered: answered.length,
    outage: failureReason,
    refusal,
    answer(verdict) {
      outbox.add(verdict);
      setAnswered([...answered, verdict.id]);
      client.setQueryData<Claimed>(
        queryKey,
        (held) => held && { ...held, items: held.items.filter(({ id }) => id !== verdict.id) },
      );
      void refetch();
    },
  };
}
