import type { AbDefinition } from "@/lib/contracts/ab-definition";
import { daysOf, daysToEnrol, hasMargin } from "../planning";
import { checkMetric } from "./check-metric";
import { error, type Issues, warning } from "./issues";
import { grainOf } from "./units";

function* checkPrimary({ metrics, plan }: AbDefinition): Issues {
  const [primary, ...others] = metrics.filter(({ role }) => role === "primary");
  if (!primary || others.length > 0) {
    const why = `A test is decided by one metric, chosen before the data, and this has ${primary ? others.length + 1 : "none"}.`;
    yield error("one-primary", "metrics", why, "Give exactly one metric the role primary.");
  } else if (!hasMargin(primary) && plan.minimumEffect === undefined) {
    const fix = "Set plan.minimumEffect to the smallest change in the primary metric that is worth shipping.";
    yield error("no-minimum-effect", "plan.minimumEffect", "The record could never call this test a failure.", fix);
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

function* checkRuntime(definition: AbDefinition): Issues {
  const { plan, traffic } = definition;
  if (traffic === "imported" && plan.looks !== 1) {
    yield error("imported-looks", "plan.looks", "Imported traffic has one look, after the stop.", "Remove plan.looks.");
  }
  const days = Math.max(daysOf(plan.minimumRuntime), daysToEnrol(definition, plan.units ?? 0) ?? 0);
  if (days > 0 && days < 7) {
    const why = "The test could end in under a week, and weekdays and weekends bring different people and requests.";
    yield warning("short-runtime", "plan.minimumRuntime", why, "Set plan.minimumRuntime to 7d or more.");
  }
}

export function* checkAb(definition: AbDefinition): Issues {
  yield* checkPrimary(definition);
  for (const [index, metric] of definition.metrics.entries())
    yield* checkMetric(definition, metric, `metrics[${index}]`);
  if (definition.traffic !== "imported") yield* checkProtection(definition);
  yield* checkRuntime(definition);
  if (grainOf(definition.unit) === 0) {
    const why = `Assigning each ${definition.unit} puts both variants in one conversation, so each affects the other's outcomes.`;
    yield warning("message-level", "unit", why, "Assign by session, user or account.");
  }
}
