import type { Json } from "@/lib/contracts/review";
import type { AbVersion } from "../lifecycle/live-runs";
import type { Span, SpanEvent } from "./otlp";
import { unitAttributesOf } from "./unit-attributes";

/** With these reasons the application got its fallback, and no arm. */
const UNASSIGNED = /^(error|disabled)$/i;

const asText = (value: Json | undefined): string | undefined =>
  typeof value === "object" ? undefined : value?.toString();

export function flagKeyOf({ name, attributes }: SpanEvent): string | undefined {
  return name === "feature_flag.evaluation" ? asText(attributes["feature_flag.key"]) : undefined;
}

function exposureOf(
  span: Span,
  { time, attributes }: SpanEvent,
  { key, number, definition }: AbVersion,
): object | undefined {
  const reason = attributes["feature_flag.result.reason"] ?? attributes["feature_flag.evaluation.reason"];
  if ("error.type" in attributes || UNASSIGNED.test(asText(reason) ?? "")) return undefined;

  // Another flag system has version numbers of its own, and may have values where Docket has variants.
  const isObserved = definition.traffic === "observed";
  const named = attributes["feature_flag.result.variant"] ?? attributes["feature_flag.variant"];
  const variant = asText(isObserved ? (named ?? attributes["feature_flag.result.value"]) : named);
  if (variant === undefined) return undefined;

  return {
    type: "exposure",
    experiment: key,
    version: isObserved ? number : Number(attributes["feature_flag.version"] ?? number),
    unit: attributes["feature_flag.context.id"],
    variant,
    time: time ?? span.time,
    attributes: unitAttributesOf({ ...span.attributes, ...attributes }),
  };
}

/** A span's flag evaluations, as `/events` takes them. A flag that is no running test is none of Docket's business. */
export function readExposures(span: Span, running: AbVersion[]): object[] {
  return span.events.flatMap((event) => {
    const version = running.find(({ key }) => key === flagKeyOf(event));
    return (version && exposureOf(span, event, version)) ?? [];
  });
}
