import { durationMs } from "@/lib/contracts/primitives";
import type { ShadowDefinition } from "@/lib/contracts/shadow-definition";
import type { ShadowAnalysis } from "@/lib/contracts/shadow-record";
import type { Transaction } from "@/lib/platform/database";
import { tally } from "@/lib/rules/quality/tallies";
import { criticalValue } from "@/lib/stats/distributions";
import { estimateRatio } from "@/lib/stats/ratios";
import { NO_UNITS, sumRatios } from "./aggregates";

const STATES = {
  given: "Given within the window",
  outside: "Only outside the window",
  untimed: "Given, but the pair has no time",
  missing: "None",
};

/** Each pair with its user's last feedback inside the window. */
const FEEDBACK = `
  SELECT pair.unit, weight, CASE
      WHEN count(said.unit) = 0 THEN 'missing' WHEN pair.time IS NULL THEN 'untimed' WHEN bool_or(counts) THEN 'given' ELSE 'outside'
    END AS state, (array_agg(value ORDER BY said.time DESC, value) FILTER (WHERE counts))[1] AS value
  FROM active_pair pair LEFT JOIN active_outcome said ON (said.version_id, said.unit) = (pair.version_id, pair.key),
    LATERAL (SELECT said.time BETWEEN pair.time AND pair.time + $2::float8 * interval '1 ms' AS counts) timing
  WHERE pair.version_id = $1::uuid AND pair.state <> 'excluded' GROUP BY pair.id, pair.unit, weight, pair.time`;

/** Users saw only production's answers, so their feedback compares nothing, and enters no other figure. */
export async function measureFeedback(
  tx: Transaction,
  versionId: string,
  { feedback, plan }: ShadowDefinition,
): Promise<Pick<ShadowAnalysis, "feedback" | "tallies">> {
  if (!feedback) return { feedback: null, tallies: [] };
  const values = [versionId, durationMs(feedback.window)];
  const states = await tx.$queryRawUnsafe<{ state: keyof typeof STATES; count: number; weight: number }[]>(
    `SELECT state, count(*)::int, sum(weight) AS weight FROM (${FEEDBACK}) pairs GROUP BY state`,
    ...values,
  );
  const sql = `
    SELECT 0 AS slice, 0 AS arm, sum(weight * value) AS y, sum(weight) AS d FROM (${FEEDBACK}) pairs WHERE state = 'given' GROUP BY unit`;
  const sums = (await sumRatios(tx, { sql, values }))[0]?.sums ?? NO_UNITS;
  const counted = tally("feedback", "Users' later feedback", STATES, states);
  const mean =
    sums.units > 1 && sums.sumE2 === 0
      ? { status: "no_variation" as const }
      : estimateRatio(sums, criticalValue(plan.alpha));
  return { feedback: { mean, missingShare: 1 - (counted.states[0]?.weighted ?? 0) }, tallies: [counted] };
}
