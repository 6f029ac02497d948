import { abSentences, describeRules } from "./ab-sentences";
import type { Definition } from "./definition";
import { shadowSentences } from "./shadow-sentences";

export const TRAFFIC_NAMES = {
  imported: "Imported from files",
  assigned: "Live, assigned by Docket",
  observed: "Live, assigned by another system",
};

/** The whole plan, in the words that an approver signs and a stakeholder reads. Empty entries have nothing to say. */
export function planSentences(definition: Definition): Record<string, string> {
  const { hypothesis, segments, eligibility, owner, operator } = definition;
  return {
    Hypothesis: hypothesis,
    Eligible: eligibility.length > 0 ? `Only where ${describeRules(eligibility, "conjunction")}.` : "",
    ...(definition.kind === "ab" ? abSentences(definition) : shadowSentences(definition)),
    Segments: segments
      .map(
        ({ attribute, values, exploratory, routable }) =>
          `By ${attribute} (${values.join(", ")}): ${exploratory ? "exploratory, and decides nothing" : `clear harm in any one ${routable ? "leaves it out of the rollout" : "blocks shipping"}`}.`,
      )
      .join("\n"),
    Data:
      definition.traffic === "imported" ? "Imported from files, and analysed once, after the stop." : "Live traffic.",
    People: [owner && `Owned by ${owner}.`, operator && `Operated by ${operator}.`].filter(Boolean).join(" "),
  };
}
