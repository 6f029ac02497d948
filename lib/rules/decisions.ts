import type { Actor } from "@/lib/contracts/people";
import type { RecordBody } from "@/lib/contracts/record";
import { conflict, invalid, type Reason, Refusal } from "@/lib/contracts/refusal";
import type { Decision } from "@/lib/contracts/requests";
import { describeStop } from "@/lib/contracts/safety";
import { whyLacksRole } from "./permissions";
import type { FailureCounts } from "@/lib/contracts/triage";

type EarlierDecision = { userId: string; variant: string | null; final: boolean };

export function whyNotDecide(actor: Actor, earlier: EarlierDecision[]): Reason | null {
  const decided = earlier.some(({ final }) => final);
  return (
    whyLacksRole(actor, "approver") ?? (decided ? conflict("already-decided", "This record has its decision.") : null)
  );
}

/** No override gets past this. */
export function whyVetoed(failures: FailureCounts | null, stopCondition: string | null): Reason | null {
  if (stopCondition)
    return conflict("vetoed", `This version was stopped on ${describeStop(stopCondition)}, so it cannot ship.`);
  if (failures?.confirmed) return conflict("vetoed", "A critical failure was confirmed, so this version cannot ship.");
  if (failures?.awaiting)
    return conflict("awaits-triage", "A critical failure awaits triage. Triage it before shipping.");
  return null;
}

function shippedVariant(record: RecordBody, { action, variant }: Decision): string | null {
  if (action !== "ship" || record.kind !== "ab") {
    if (variant) throw new Refusal(invalid("needless-variant", "Only a decision to ship an A/B test names a variant."));
    return null;
  }
  const treatments = record.definition.variants.slice(1).map(({ key }) => key);
  const chosen = variant ?? record.recommendation.variant ?? (treatments.length === 1 ? treatments[0] : undefined);
  if (chosen && treatments.includes(chosen)) return chosen;
  throw new Refusal(invalid("variant-required", `Name the variant to ship, one of: ${treatments.join(", ")}.`));
}

/** Shipping against the recommendation is an override, and is not final until a second person asks for the same. */
export function weighDecision(
  actor: Actor,
  decision: Decision,
  record: RecordBody,
  earlier: EarlierDecision[],
): { variant: string | null; override: boolean; final: boolean } {
  const variant = shippedVariant(record, decision);
  const recommended =
    record.kind === "ab" ? record.arms.find((arm) => arm.variant === variant)?.action : record.recommendation.action;
  const override = decision.action === "ship" && recommended !== "ship";
  const proposers = earlier.filter((proposal) => proposal.variant === variant).map(({ userId }) => userId);
  if (override && proposers.includes(actor.id)) {
    throw new Refusal(
      conflict("second-person-required", "You proposed this override. Another approver must confirm it."),
    );
  }
  return { variant, override, final: !override || record.solo || proposers.length > 0 };
}
