import type { Attributes } from "./otlp";

const PREFIX = "docket.attribute.";

/** What a plan's segments and eligibility speak of: `docket.attribute.language` is the attribute `language`. */
export function unitAttributesOf(attributes: Attributes): Attributes | undefined {
  const named = Object.entries(attributes).filter(([name]) => name.startsWith(PREFIX));
  return named.length > 0
    ? Object.fromEntries(named.map(([name, value]) => [name.slice(PREFIX.length), value]))
    : undefined;
}
