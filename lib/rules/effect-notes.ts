import type { AbDefinition } from "@/lib/contracts/ab-definition";
import type { Ending, Finding } from "@/lib/contracts/ab-record";
import { formatValue, nameOf, scalesOf } from "@/lib/contracts/wording";
import { primaryOf } from "./planning";

/** Cautions about the size of each clear effect on the primary metric. They change no recommendation. */
export function noteEffects(definition: AbDefinition, findings: Finding[], ending: Ending): string[] {
  const primary = primaryOf(definition)!;
  const { minimumEffect } = definition.plan;
  const sizeOf = (value: number): string => formatValue(Math.abs(value), scalesOf(primary).effect).replace("+", "");

  return findings.flatMap((finding) => {
    if (finding.metric !== primary.key || finding.segment) return [];
    if (finding.status !== "estimated" || finding.direction === "unclear") return [];
    const { estimate, lower, upper } = finding.effect;
    const subject = `The effect of ${finding.variant} on ${nameOf(primary)}`;

    const notes: string[] = [];
    if (minimumEffect && finding.direction === "better" && Math.abs(estimate) < minimumEffect) {
      const isSure = Math.max(Math.abs(lower), Math.abs(upper)) < minimumEffect;
      notes.push(
        `${subject} is significant, but at ${sizeOf(estimate)} it is ${isSure ? "clearly" : "probably"} under the minimum effect of ${sizeOf(minimumEffect)}.`,
      );
    }
    if (ending !== "as_planned") {
      notes.push(
        `${subject} is probably overstated: an effect that stands out early has usually had luck on its side.`,
      );
    } else if (minimumEffect && (upper - lower) / 2 > minimumEffect) {
      // Such a test has under an even chance of finding the minimum effect, and finds it only by overshooting.
      notes.push(
        `${subject} is probably overstated: a test this small finds an effect mostly when chance enlarges it.`,
      );
    }
    return notes;
  });
}
