import { useQuery, useQueryClient } from "@tanstack/react-query";
import { useState } from "react";
import type { Claimed, ReviewItem, Verdict } from "@/lib/contracts/review";
import { callApi } from "../api";
import { outboxOf } from "./outbox";

/** Pairs held ahead, so that the next one paints without waiting for the network. */
const AHEAD = 6;
const UNDO_SECONDS = 5;

export type Opinion = Pick<Verdict, "choice" | "note" | "flags">;
export type Answered = Opinion & { item: ReviewItem; at: number };

export type Review = {
  item: ReviewItem | undefined;
  status: Claimed["status"] | undefined;
  /** Since the page was opened, oldest first. */
  history: Answered[];
  /** Verdicts are safe in the browser, and will be sent when this clears. */
  outage: Error | null;
  /** A verdict that the server will never take, such as one given after the review closed. */
  refusal: Error | null;
  answer: (item: ReviewItem, opinion: Opinion) => void;
  /** Puts the last pair back on screen. Missing when there is nothing to undo. */
  undo?: () => Opinion;
};

export function useReview(queue: string, reviewerId: string): Review {
  const client = useQueryClient();
  const queryKey = ["review", queue];
  const outbox = outboxOf(reviewerId);
  const [history, setHistory] = useState<Answered[]>([]);
  const [refusal, setRefusal] = useState<Error | null>(null);

  const { data, failureReason, refetch } = useQuery({
    queryKey,
    gcTime: 0,
    retry: true,
    retryDelay: (failures) => Math.min(5000, 250 * 2 ** failures),
    // The browser's own idea of being offline would pause the query, and so hide the outage.
    networkMode: "always",
    refetchIntervalInBackground: true,
    refetchInterval: ({ state: { data } }) =>
      data && (outbox.pending().length > 0 ? 10 : data.items.length === 0 && 2000),
    async queryFn(): Promise<Claimed> {
      await outbox.send(setRefusal);
      const claimed = await callApi<Claimed>("review/claim", { queue, count: AHEAD });
      // The pair on screen stays there, whatever order the server now prefers.
      const held = claimed.status === "finished" ? [] : (client.getQueryData<Claimed>(queryKey)?.items ?? []);
      const known = new Set([...held, ...outbox.pending()].map(({ id }) => id));
      return { ...claimed, items: [...held, ...claimed.items.filter(({ id }) => !known.has(id))] };
    },
  });

  function say({ id, revision }: ReviewItem, opinion: Opinion, inFront: ReviewItem[] = []): void {
    outbox.add({ id, revision, ...opinion, undoSeconds: UNDO_SECONDS });
    client.setQueryData<Claimed>(
      queryKey,
      (held) => held && { ...held, items: [...inFront, ...held.items.filter((item) => item.id !== id)] },
    );
    void refetch({ cancelRefetch: false });
  }

  const last = data?.status === "finished" ? undefined : history.at(-1);
  return {
    // The query's data follows a key press a moment later, in which a second press must not meet the same pair.
    item: data?.items.find(({ id }) => !history.some(({ item }) => item.id === id)),
    status: data?.status,
    history,
    outage: failureReason,
    refusal,
    answer(item, opinion) {
      say(item, opinion);
      setHistory([...history, { ...opinion, item, at: Date.now() }]);
    },
    undo:
      last &&
      (() => {
        const after = (steps: number): ReviewItem => ({ ...last.item, revision: last.item.revision + steps });
        say(after(1), { choice: "undo" }, [after(2)]);
        setHistory(history.slice(0, -1));
        return last;
      }),
  };
}
