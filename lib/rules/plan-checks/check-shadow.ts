import type { ShadowDefinition } from "@/lib/contracts/shadow-definition";
import { formatCount, formatValue } from "@/lib/contracts/wording";
import { MIN_LABELS } from "@/lib/stats/preference";
import { leastPairs, plannedLabels, sizeReview } from "../shadow-planning";
import { error, type Issues, warning } from "./issues";

export function* checkShadow(definition: ShadowDefinition): Issues {
  const { review, policy, plan, judges } = definition;
  const usesQueue = review.source === "queue";
  const labels = plannedLabels(definition);
  const sizing = sizeReview(definition);

  if (usesQueue && review.labels < MIN_LABELS) {
    yield error(
      "cannot-pass",
      "review.labels",
      `Under ${MIN_LABELS} labels give no interval, so the preference cannot pass.`,
      `Plan at least ${MIN_LABELS}.`,
    );
  } else if (sizing && sizing.needed > labels) {
    const why = `Showing the expected preference takes about ${formatCount(sizing.needed)} labels. The planned ${formatCount(labels)} give only a ${formatValue(sizing.powerAt(labels), "share")} chance, unless a judge helps.`;
    yield warning(
      "underpowered:preference",
      "review.labels",
      why,
      "Plan more pairs and labels, or ask only for “not much worse” with a lower bound.",
    );
  } else if (!sizing && plan.expectedPreference !== undefined) {
    const why = "The preference that you expect is not above the bound that it must clear.";
    yield error(
      "cannot-pass",
      "plan.expectedPreference",
      why,
      "To ask only for “not much worse”, lower policy.preferenceLowerBound.",
    );
  }

  for (const [boundary, least] of Object.entries(leastPairs(definition))) {
    if (plan.pairs !== undefined && plan.pairs < least) {
      const why = `With ${formatCount(plan.pairs)} pairs, ${boundary} cannot pass even if the candidate is flawless.`;
      yield error("cannot-pass", `policy.${boundary}`, why, `Plan at least ${formatCount(least)} pairs.`);
    }
  }
  if (policy.requireCurrentJudge && judges.length === 0) {
    yield error(
      "no-judge",
      "judges",
      "The policy requires a current judge and names none.",
      "Add one, or drop the requirement.",
    );
  }
}
