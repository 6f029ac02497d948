import type { Verdict } from "@/lib/contracts/review";

/**
 * Verdicts that the server has not yet acknowledged. They outlive a reload and a sign-in. Each item has an entry of its
 * own, so that tabs do not clash, and it holds only the last word.
 */
export function outboxOf(reviewerId: string): {
  pending: () => Verdict[];
  add: (verdict: Verdict) => void;
  remove: (verdict: Verdict) => void;
} {
  const prefix = `docket-verdict:${reviewerId}:`;
  return {
    pending: () =>
      Object.entries<string>(localStorage)
        .filter(([key]) => key.startsWith(prefix))
        .map(([, json]) => JSON.parse(json) as Verdict),
    add: (verdict) => localStorage.setItem(prefix + verdict.id, JSON.stringify(verdict)),
    remove(verdict) {
      const key = prefix + verdict.id;
      if (localStorage.getItem(key) === JSON.stringify(verdict)) localStorage.removeItem(key);
    },
  };
}
