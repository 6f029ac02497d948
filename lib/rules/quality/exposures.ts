import type { AbDefinition } from "@/lib/contracts/ab-definition";
import type { Check } from "@/lib/contracts/record-parts";
import { formatCount, formatValue, plural } from "@/lib/contracts/wording";
import { type CheckResult, eligibleUnits, type ExposureCounts, warnOf } from "./ab-counts";
import { sampleRatio } from "./sample-ratio";
import { TOLERATED_SHARE } from "./tallies";

/** Faulty units are left out while they are few, and void the result when they are not. */
function faultyUnits(faulty: number, total: number, fault: string, causes: string): CheckResult {
  const what = `${formatCount(faulty)} of ${plural(total, "unit")} (${formatValue(faulty / total, "share")}) ${fault}`;
  return faulty / total > TOLERATED_SHARE
    ? { status: "fail", message: `${what}. ${causes}` }
    : { status: "warn", message: `${what}, and are left out. ${causes}` };
}

function multipleArms(counts: ExposureCounts): CheckResult {
  if (counts.inSeveralArms === 0) return { status: "pass", message: "Every unit saw one arm only." };
  const causes = "Likely causes: assignment was not sticky, or the unit is not what was randomised.";
  return faultyUnits(counts.inSeveralArms, eligibleUnits(counts), "saw several arms", causes);
}

function offHash(counts: ExposureCounts): CheckResult {
  if (counts.offHash === 0) return { status: "pass", message: "Every unit got the arm that its hash names." };
  const causes =
    "Likely causes: the application assigns by one id and logs another, overrides the arm, or hashes differently from the SDK.";
  return faultyUnits(counts.offHash, eligibleUnits(counts), "got another arm than their hash names", causes);
}

/** Docket assigns no unit without these, so they were known and left off the exposure. Abort rules cannot see such units. */
function missingEligibility({ traffic, eligibility }: AbDefinition, counts: ExposureCounts): CheckResult | undefined {
  if (traffic !== "assigned") return undefined;
  const fix = "Send the attributes that a unit was assigned by with its exposure.";
  return counts.lacking
    .filter(({ attribute }) => eligibility.some((rule) => rule.attribute === attribute))
    .map(({ attribute, units }) =>
      faultyUnits(units, eligibleUnits(counts) + counts.ineligible, `came without ${attribute}`, fix),
    )
    .find(({ status }) => status === "fail");
}

function missingFields(definition: AbDefinition, counts: ExposureCounts): CheckResult {
  const { count, reason } = counts.refusedUnits;
  const fault = "had every exposure rejected";
  // Rejections go on being counted after a look's cutoff, so the units exposed since belong in the denominator.
  const refused =
    count > 0 && faultyUnits(count, eligibleUnits(counts) + counts.afterCutoff + count, fault, `Most often: ${reason}`);
  if (refused && refused.status === "fail") return refused;
  const unplaced = missingEligibility(definition, counts);
  if (unplaced) return unplaced;

  const lacking = counts.lacking.map(
    ({ attribute, units }) => `${plural(units, "unit has", "units have")} no ${attribute} at first exposure.`,
  );
  const cause = "Likely cause: an attribute is spelt differently, or is set only after the exposure.";
  return warnOf(
    [refused && refused.message, ...lacking, lacking.length > 0 && cause],
    "Every exposure has the fields that the plan needs.",
  );
}

/** The checks that need no outcome, so that they can also be shown while a version runs. */
export function checkExposures(definition: AbDefinition, counts: ExposureCounts): Check[] {
  return [
    { key: "sample_ratio", title: "Sample ratio", ...sampleRatio(definition, counts) },
    { key: "multiple_arms", title: "One arm for each unit", ...multipleArms(counts) },
    ...(definition.traffic === "assigned"
      ? [{ key: "off_hash", title: "Arms match the hash", ...offHash(counts) }]
      : []),
    { key: "missing_fields", title: "Missing fields", ...missingFields(definition, counts) },
  ];
}
