import type { Verdict } from "@/lib/contracts/review";

/** Verdicts that the server has not yet acknowledged. They outlive a reload and a sign-in, one entry each so that tabs do not clash. */
export function outboxOf(reviewerId: string): {
  pending: () => Verdict[];
  add: (verdict: Verdict) => void;
  remove: (id: string) => void;
} {
  const prefix = `docket-verdict:${reviewerId}:`;
  return {
    pending: () =>
      Object.entries<string>(localStorage)
        .filter(([key]) => key.startsWith(prefix))
        .map(([, json]) => JSON.parse(json) as Verdict),
    add: (verdict) => localStorage.setItem(prefix + verdict.id, JSON.stringify(verdict)),
    remove: (id) => localStorage.removeItem(prefix + id),
  };
}
