/** The usual units, from the finest to the coarsest. */
const GRAINS = [
  ["message", "request", "turn", "call", "query", "response"],
  ["session", "conversation", "thread", "case", "ticket", "run"],
  ["user", "visitor", "device", "customer"],
  ["account", "team", "workspace"],
  ["tenant", "organisation", "organization", "org", "company"],
];

/** 0 for a single message, and higher for coarser units. Undefined for a name that Docket does not know. */
export function grainOf(unit: string): number | undefined {
  const name = unit.toLowerCase().replace(/(s|[ _-]?id)$/, "");
  const grain = GRAINS.findIndex((names) => names.includes(name));
  return grain < 0 ? undefined : grain;
}
