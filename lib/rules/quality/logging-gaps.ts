import type { AbDefinition } from "@/lib/contracts/ab-definition";
import { eventsOf } from "@/lib/contracts/metric";
import { formatList } from "@/lib/contracts/wording";
import { sum } from "@/lib/stats/arithmetic";
import { primaryOf } from "../planning";
import { type AbCounts, byDay, type CheckResult } from "./ab-counts";

const LEAST_EXPECTED = 50;
const VANISHED_SHARE = 0.05;

/** Of the days with outcomes, so that a long outage does not pass for the usual state. */
function upperQuartile(values: number[]): number {
  const sorted = values.filter(Boolean).sort((first, second) => first - second);
  return sorted[Math.floor(sorted.length * 0.75)] ?? 0;
}

/** A day on which exposures go on while outcomes all but vanish is an outage in logging, not behaviour. */
function gapsIn(counts: AbCounts, subject: string): CheckResult {
  const outcomes = new Map<string, number>();
  // A live stream also carries the outcomes of everyone outside the test, whose number follows no ramp.
  const isLive = counts.completeUntil !== null;
  for (const { day, state, count } of counts.outcomes) {
    if (day && (!isLive || state === "counted")) outcomes.set(day, (outcomes.get(day) ?? 0) + count);
  }
  if (outcomes.size === 0) return { status: "pass", message: "No outcome carries a time, so gaps cannot be seen." };

  const openDay = counts.completeUntil?.toISOString().slice(0, 10);
  const days = [...byDay(counts)]
    .filter(([day]) => !openDay || day < openDay)
    .map(([day, units]) => ({ day, exposed: sum(units, Number), outcomes: outcomes.get(day) ?? 0 }));
  const usualRate = upperQuartile(days.map((day) => day.outcomes / day.exposed));
  // Returning units make the rate for each new one soar, so a usual day's count limits what is expected.
  const usualCount = upperQuartile([...outcomes.values()]);
  const gaps = days.filter((day) => {
    const expected = day.exposed * usualRate;
    return expected >= LEAST_EXPECTED && day.outcomes < VANISHED_SHARE * Math.min(expected, usualCount);
  });
  if (gaps.length === 0) return { status: "pass", message: "No day with many exposures lacks outcomes." };

  const what = `On ${formatList(gaps.slice(0, 5).map(({ day }) => day))} exposures went on and ${subject} all but vanished.`;
  const hasFallen = gaps.some((gap) => [...outcomes].some(([day, count]) => day < gap.day && count > 2 * gap.outcomes));
  return hasFallen
    ? { status: "fail", message: `${what} Likely causes: an outage in logging, or a file that is missing.` }
    : { status: "warn", message: `${what} No earlier day had many more, so it may only be that outcomes take time.` };
}

/** The primary's events are also tested alone, since another event that goes on would hide their outage. */
export function loggingGaps(definition: AbDefinition, counts: AbCounts): CheckResult {
  const alone = eventsOf(primaryOf(definition)!).map((name) =>
    gapsIn({ ...counts, outcomes: counts.outcomes.filter(({ event }) => event === name) }, name),
  );
  return alone.find(({ status }) => status === "fail") ?? gapsIn(counts, "outcomes");
}
