import type { AbDefinition } from "@/lib/contracts/ab-definition";
import type { AbortReading } from "@/lib/contracts/ab-record";
import type { Transaction } from "@/lib/platform/database";
import { readAbortRule } from "@/lib/rules/aborts";
import { eventValues } from "./ab-tables";
import { derive, query } from "./aggregates";

/** From the tables `unit` and `event`. A unit that fell back to another arm after its incident counts in its first. */
export async function readAborts(tx: Transaction, definition: AbDefinition): Promise<AbortReading[]> {
  const readings: AbortReading[] = [];
  for (const rule of definition.metrics) {
    if (!rule.abort || rule.type !== "proportion") continue;
    const counting = derive(
      eventValues(rule, "first_arm"),
      { above: rule.above ?? null },
      (from, { above }) => `
        SELECT arm, count(DISTINCT unit)::int AS units FROM ${from}
        WHERE slice = 0 AND coalesce(value > ${above}::float8, value <> 0) GROUP BY arm`,
    );
    const arms = await query<{ arm: number; units: number }>(tx, counting);
    const incidents = definition.variants.map((_variant, arm) => arms.find((row) => row.arm === arm)?.units ?? 0);
    readings.push(...readAbortRule(definition, rule, incidents));
  }
  return readings;
}
