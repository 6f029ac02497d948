import type { AbDefinition } from "@/lib/contracts/ab-definition";
import { eventsOf, isAdjusted, type Metric } from "@/lib/contracts/metric";
import { nameOf } from "@/lib/contracts/wording";
import { MIN_UNITS } from "@/lib/stats/comparison";
import { plannedShares } from "../planning";
import { error, type Issues, warning } from "./issues";

function* checkCap(metric: Metric, path: string): Issues {
  if (metric.type !== "mean") {
    const why = `Only a total for each unit can be capped, and ${nameOf(metric)} is of type ${metric.type}.`;
    yield error("cap-needs-mean", path, why, "Use type mean, or remove the cap.");
  } else if (metric.role === "guardrail" && metric.better === "lower") {
    const why = `A cap would hide the very values, such as runaway costs, that the guardrail ${nameOf(metric)} is there to catch.`;
    yield error("capped-guardrail", path, why, "Remove the cap.");
  }
}

function* checkCovariate(definition: AbDefinition, metric: Metric, path: string): Issues {
  const { plan, traffic, metrics } = definition;
  const name = nameOf(metric);
  const field = `${path}.${metric.covariate ? "covariate" : "prePeriod"}`;
  const smallestArm = (plan.units ?? 0) * Math.min(...plannedShares(definition));
  if (metric.type === "proportion" || metric.type === "quantile") {
    const why = `A ${metric.type} such as ${name} cannot be adjusted for what came before exposure.`;
    yield error("not-adjustable", field, why, "Use type mean, or remove this field.");
  } else if (metric.type !== "mean" && smallestArm >= MIN_UNITS && !plan.duration) {
    const why = `With ${MIN_UNITS} units an arm or more, only a mean is adjusted, so ${name} will not be.`;
    yield warning(`idle-adjustment:${metric.key}`, field, why, "Use type mean, or remove this field.");
  }
  if (metric.covariate && metrics.flatMap(eventsOf).includes(metric.covariate)) {
    const why = `${metric.covariate} is an outcome of this test, and adjusting for an outcome biases the effect.`;
    yield error("covariate-is-outcome", field, why, "Name an event from before exposure, or use prePeriod alone.");
  }
  if (metric.covariate && !metric.prePeriod && traffic !== "imported") {
    const why = `On live traffic, Docket must know how far back to look for ${metric.covariate}.`;
    yield error("no-pre-period", `${path}.prePeriod`, why, "Give a prePeriod, such as 14d.");
  }
}

export function* checkAdjustments(definition: AbDefinition, metric: Metric, path: string): Issues {
  if (metric.cap) yield* checkCap(metric, `${path}.cap`);
  if (isAdjusted(metric)) yield* checkCovariate(definition, metric, path);
}
