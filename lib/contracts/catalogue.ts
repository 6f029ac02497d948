import type { MetricContract } from "./metric";

export const CLASS_NAMES = {
  task_outcome: "Task outcome",
  user_outcome: "User outcome",
  safety: "Safety",
  efficiency: "Efficiency",
  engagement: "Engagement",
};

/** A metric as written in a draft, with the fields that it takes from the catalogue filled in. Null removes one. */
export function expandMetric(
  { use, ...own }: Record<string, unknown>,
  catalogue: MetricContract[],
): Record<string, unknown> {
  const contract: Record<string, unknown> = { ...catalogue.find(({ key }) => key === use) };
  if (own.type !== undefined && own.type !== contract.type) {
    for (const field of ["per", "quantile", "above"]) delete contract[field];
  }
  // A null pre-period stays, because it turns off a default.
  return Object.fromEntries(
    Object.entries({ ...contract, ...own }).filter(([field, value]) => value !== null || field === "prePeriod"),
  );
}
