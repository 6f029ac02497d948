import type { Verdict } from "@/lib/contracts/review";
import { ApiError, callApi } from "../api";

function isFinal(error: unknown): error is ApiError {
  return error instanceof ApiError && error.problem.status < 500 && ![401, 429].includes(error.problem.status);
}

/**
 * Verdicts that the server has not yet acknowledged. They outlive a reload and a sign-in. Each item has an entry of its
 * own, so that tabs do not clash, and it holds only the last word.
 */
export function outboxOf(reviewerId: string): {
  pending: () => Verdict[];
  add: (verdict: Verdict) => void;
  /** Rejects if some must be sent again. A verdict that the server will never take goes to `onRefusal`. */
  send: (onRefusal: (error: Error) => void) => Promise<void>;
} {
  const prefix = `docket-verdict:${reviewerId}:`;
  const pending = (): Verdict[] =>
    Object.entries<string>(localStorage)
      .filter(([key]) => key.startsWith(prefix))
      .map(([, json]) => JSON.parse(json) as Verdict);

  async function sendOne(verdict: Verdict, onRefusal: (error: Error) => void): Promise<void> {
    await callApi("review/verdicts", verdict).catch((error: unknown) => {
      if (!isFinal(error)) throw error;
      onRefusal(error);
    });
    const key = prefix + verdict.id;
    if (localStorage.getItem(key) === JSON.stringify(verdict)) localStorage.removeItem(key);
  }

  return {
    pending,
    add: (verdict) => localStorage.setItem(prefix + verdict.id, JSON.stringify(verdict)),
    send: async (onRefusal) => void (await Promise.all(pending().map((verdict) => sendOne(verdict, onRefusal)))),
  };
}
