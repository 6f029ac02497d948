import type { AbDefinition } from "@/lib/contracts/ab-definition";
import type { Ending, Finding, PlannedLook, TakenLook } from "@/lib/contracts/ab-record";
import type { Action } from "@/lib/contracts/record-parts";
import { boundariesOf, type Look, lookTargets } from "./looks";
import { alphaPerTreatment, primaryOf } from "./planning";

/** An interim look that recommends anything but gathering more is final. */
export function endingOf({ occasion }: Look, action: Action): Ending {
  if (occasion === "interim") return action === "gather_more" ? "ongoing" : "decided_early";
  return ({ last: "as_planned", stopped: "stopped_early", aborted: "aborted" } as const)[occasion];
}

/** The primary metric at one look. Its score is read back from its interval, so the two can never disagree. */
export function scorePrimary(definition: AbDefinition, findings: Finding[], boundary: number): TakenLook["primary"] {
  const { key, better } = primaryOf(definition)!;
  return findings
    .filter(({ metric, segment }) => metric === key && !segment)
    .map(({ variant, ...finding }) => {
      if (finding.status !== "estimated") return { variant, effect: null, score: null };
      const { effect, margin } = finding;
      const interval = finding[margin?.scale ?? "effect"];
      if (!interval) return { variant, effect, score: null };

      const gap = interval.estimate - (margin?.boundary ?? 0);
      const reach = gap > 0 ? interval.estimate - interval.lower : interval.upper - interval.estimate;
      return { variant, effect, score: reach > 0 ? ((better === "higher" ? gap : -gap) / reach) * boundary : null };
    });
}

/** The looks that the plan still names, with the boundaries that they get if they fall on their targets. */
export function looksAhead(definition: AbDefinition, taken: PlannedLook[]): PlannedLook[] {
  const planned = definition.plan.units!;
  const step = planned / (definition.plan.looks ?? 1);
  // A look falls a little short of its target when some units are left out.
  const ahead = lookTargets(definition)
    .filter((units) => units === planned || units > taken.at(-1)!.units + step / 10)
    .map((units) => ({ units, information: units / planned }));
  const information = [...taken, ...ahead].map((look) => look.information);
  const boundaries = boundariesOf(definition, information, alphaPerTreatment(definition), true);
  return ahead.map((look, index) => ({ ...look, boundary: boundaries[taken.length + index]! }));
}
