import type { AbDefinition } from "@/lib/contracts/ab-definition";
import { formatCount } from "@/lib/contracts/wording";
import { BUCKETS, splitBuckets } from "@/sdk/src/assign";
import { daysOf, daysToEnrol, hasMargin } from "../planning";
import { checkMetric } from "./check-metric";
import { error, type Issues, warning } from "./issues";
import { grainOf } from "./units";

const MOST_SPENDING_LOOKS = 10;

function* checkPrimary({ metrics, plan }: AbDefinition): Issues {
  const [primary, ...others] = metrics.filter(({ role }) => role === "primary");
  if (!primary || others.length > 0) {
    const why = `A test is decided by one metric, chosen before the data, and this has ${primary ? others.length + 1 : "none"}.`;
    yield error("one-primary", "metrics", why, "Give exactly one metric the role primary.");
  } else if (!hasMargin(primary) && plan.minimumEffect === undefined) {
    const fix = "Set plan.minimumEffect to the smallest change in the primary metric that is worth shipping.";
    yield error("no-minimum-effect", "plan.minimumEffect", "The record could never call this test a failure.", fix);
  } else if (plan.units === undefined && plan.duration) {
    const why = "Without the number of units, Docket cannot tell whether any criterion could pass.";
    yield warning("unsized", "plan.units", why, "Set plan.units to the number that you expect in all arms together.");
  } else if (plan.units === undefined) {
    const input =
      primary.type === "proportion" ? "a baseline that stays between 0 and 1 with the effect added" : "its sd";
    yield error(
      "unsized",
      "plan.units",
      "The plan's size cannot be worked out.",
      `Give plan.units, or for the primary metric ${input}.`,
    );
  }
}

function* checkProtection({ metrics, ramp }: AbDefinition): Issues {
  const missing = [
    !metrics.some(({ role }) => role === "guardrail") && "guardrail",
    !metrics.some(({ abort }) => abort) && "abort condition",
  ].filter(Boolean);
  if (missing.length > 0) {
    const why = `Real users get this treatment, and it has no ${missing.join(" or ")} to catch harm.`;
    yield (missing.length === 2 ? error : warning)(
      "unprotected",
      "metrics",
      why,
      "Add a guardrail such as PII or policy incidents, with abort: true.",
    );
  }
  for (const [index, stage] of ramp.slice(0, -1).entries()) {
    if (!stage.hold || stage.enrol >= ramp[index + 1]!.enrol) {
      yield error(
        "ramp",
        `ramp[${index}].hold`,
        "A ramp only grows, and waits at each stage.",
        "Give this stage a hold, and a smaller share than the next.",
      );
    }
  }
}

function* checkAssignment({ traffic, ramp, layer, variants }: AbDefinition): Issues {
  if (traffic === "observed" && ramp.length > 0) {
    const why = "Another system assigns this traffic, so Docket could not run the ramp.";
    yield error("observed-ramp", "ramp", why, "Remove the ramp, or set traffic: assigned.");
  }
  if (layer && traffic !== "assigned") {
    const why = "Docket keeps tests apart only where it assigns the units.";
    yield error("unassigned-layer", "layer", why, "Remove the layer, or set traffic: assigned.");
  }
  if (layer && layer.from >= layer.to) {
    yield error("empty-layer", "layer.to", "This part of the layer holds no unit.", "Make `to` larger than `from`.");
  }
  const starved = splitBuckets(variants.map(({ weight }) => weight)).indexOf(0);
  if (traffic === "assigned" && starved >= 0) {
    const why = `${variants[starved]?.key} would get none of the ${formatCount(BUCKETS)} buckets.`;
    yield error("no-bucket", `variants[${starved}].weight`, why, "Give it a larger weight.");
  }
}

function* checkLooks({ plan, traffic }: AbDefinition): Issues {
  if (traffic === "imported" && plan.looks !== 1) {
    yield error("imported-looks", "plan.looks", "Imported traffic has one look, after the stop.", "Remove plan.looks.");
  }
  if (traffic !== "imported" && plan.duration && plan.looks !== 1) {
    yield error(
      "duration-looks",
      "plan.looks",
      "A plan with a duration has one look, at its end.",
      "Remove plan.looks.",
    );
  }
  if ((plan.looks ?? 1) > MOST_SPENDING_LOOKS && plan.stopping !== "confidence_sequence") {
    const why = `A group-sequential plan is sized for at most ${MOST_SPENDING_LOOKS} looks.`;
    yield error("many-looks", "plan.looks", why, "Plan fewer, or set plan.stopping: confidence_sequence.");
  }
}

function* checkRuntime(definition: AbDefinition): Issues {
  const { plan } = definition;
  if (plan.duration && daysOf(plan.minimumRuntime) > daysOf(plan.duration)) {
    const why = "The test would end before its minimum runtime, so nothing could ship.";
    yield error("runtime-beyond-duration", "plan.minimumRuntime", why, "Remove it: the duration is the runtime.");
  }
  const field = plan.duration ? "duration" : "minimumRuntime";
  const days = Math.max(daysOf(plan[field]), (!plan.duration && daysToEnrol(definition, plan.units ?? 0)) || 0);
  if (days > 0 && days < 7) {
    const why = "The test could end in under a week, and weekdays and weekends bring different people and requests.";
    yield warning("short-runtime", `plan.${field}`, why, `Set plan.${field} to 7d or more.`);
  }
}

export function* checkAb(definition: AbDefinition): Issues {
  yield* checkPrimary(definition);
  for (const [index, metric] of definition.metrics.entries())
    yield* checkMetric(definition, metric, `metrics[${index}]`);
  if (definition.traffic !== "imported") yield* checkProtection(definition);
  yield* checkAssignment(definition);
  yield* checkLooks(definition);
  yield* checkRuntime(definition);
  if (grainOf(definition.unit) === 0) {
    const why = `Assigning each ${definition.unit} puts both variants in one conversation, so each affects the other's outcomes.`;
    yield warning("message-level", "unit", why, "Assign by session, user or account.");
  }
}
