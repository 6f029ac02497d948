import { durationMs } from "@/lib/contracts/primitives";
import type { ShadowDefinition } from "@/lib/contracts/shadow-definition";
import { formatCount } from "@/lib/contracts/wording";
import { longestCollectionMs } from "../forks";
import { error, type Issues } from "./issues";

const DAY_MS = 86_400_000;

/** What a shadow needs before it may copy live requests. */
export function* checkFork({ traffic, safety, sampling, operator, plan, review, feedback }: ShadowDefinition): Issues {
  if (traffic === "imported") {
    if (safety)
      yield error(
        "needless-contract",
        "safety",
        "A safety contract is enforced only on live traffic.",
        "Remove it, or make the traffic live.",
      );
    return;
  }
  const imported = "Or set traffic: imported, to use pairs from a file.";
  if (!safety)
    yield error(
      "no-contract",
      "safety",
      "A live shadow copies real requests, so it needs a safety contract.",
      `Add one. ${imported}`,
    );
  if (!operator)
    yield error(
      "no-operator",
      "operator",
      "A live shadow needs a named operator, who can kill it.",
      "Give their email address.",
    );
  if (!sampling)
    yield error(
      "no-sampling",
      "sampling",
      "A live shadow must say what share of requests it copies.",
      "Set sampling.rate.",
    );
  if (!plan.pairs)
    yield error("no-size", "plan.pairs", "A live shadow ends when it has its planned pairs.", "Set plan.pairs.");
  if (review.source === "imported" || feedback)
    yield error(
      "takes-no-files",
      feedback ? "feedback" : "review.source",
      "A live shadow takes no files, so it cannot import labels or feedback.",
      `Leave that out. ${imported}`,
    );
  if (!safety) return;

  const both = safety.flows.eligible.find((flow) => safety.flows.excluded.includes(flow));
  if (both) yield error("flow-twice", "safety.flows", `The flow ${both} is both eligible and excluded.`, "Choose one.");

  const neededMs = Math.max(
    durationMs(plan.minimumRuntime ?? "1m"),
    (Math.ceil((plan.pairs ?? 0) / safety.quota.daily) - 1) * DAY_MS,
  );
  const shortMs = neededMs - longestCollectionMs({ safety, review });
  if (shortMs > 0) {
    const days = Math.ceil((durationMs(safety.retention) + shortMs) / DAY_MS);
    const why = "The text would be erased before the pairs could be collected, judged and reviewed.";
    yield error(
      "short-retention",
      "safety.retention",
      why,
      `Keep it for ${formatCount(days)} days, or shorten the runtime or the review's deadline.`,
    );
  }
}
