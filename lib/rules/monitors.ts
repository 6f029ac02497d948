import { eventsOf } from "@/lib/contracts/metric";
import { countsUnits, type MonitorDefinition, type MonitorState, type Point } from "@/lib/contracts/monitors";
import { durationMs } from "@/lib/contracts/primitives";
import type { FieldError } from "@/lib/contracts/refusal";
import { scalesOf } from "@/lib/contracts/wording";

/** How many periods a new monitor looks back, and a page shows. */
export const PERIODS_SHOWN = 48;

/** Periods are numbered from 1970, so they start on round UTC times. */
export function lastEndedPeriod({ period }: MonitorDefinition, now: Date): number {
  return Math.floor(now.getTime() / durationMs(period)) - 1;
}

export function startOf({ period }: MonitorDefinition, number: number): Date {
  return new Date(number * durationMs(period));
}

export function eventsWatchedBy({ contract, among }: MonitorDefinition): string[] {
  return among ? [...eventsOf(contract), among] : eventsOf(contract);
}

export function checkMonitor({ contract, unit, among, alertAbove, alertBelow }: MonitorDefinition): FieldError[] {
  const errors: FieldError[] = [];
  const fail = (path: string, message: string): number => errors.push({ path, message });
  if (contract.unit && contract.unit !== unit) fail("unit", `must be ${contract.unit}, as in the catalogue`);
  if (among && !countsUnits(contract)) fail("among", "suits only a proportion or a mean");
  if (alertAbove === undefined && alertBelow === undefined) fail("alertAbove", "or alertBelow is required");
  if ((alertBelow ?? -Infinity) > (alertAbove ?? Infinity))
    fail("alertBelow", "must not be above alertAbove, or every value would alert");
  if (scalesOf(contract).value === "share") {
    const asFraction = "This metric is a share: write 5% as 0.05";
    if (alertAbove !== undefined && (alertAbove < 0 || alertAbove >= 1))
      fail("alertAbove", `must be at least 0 and below 1. ${asFraction}`);
    if (alertBelow !== undefined && (alertBelow <= 0 || alertBelow > 1))
      fail("alertBelow", `must be above 0 and at most 1. ${asFraction}`);
  }
  return errors;
}

/** Whether the points of one definition hold for the other. */
export function measureAlike(first: MonitorDefinition, second: MonitorDefinition): boolean {
  const measureOf = (monitor: MonitorDefinition): string => {
    const { contract, unit, period, lateness } = monitor;
    const setting = "quantile" in contract ? contract.quantile : "above" in contract ? contract.above : null;
    return JSON.stringify([contract.type, setting, eventsWatchedBy(monitor), unit, period, durationMs(lateness)]);
  };
  return measureOf(first) === measureOf(second);
}

/** Whether an alert of one definition holds for the other. */
export function alertAlike(first: MonitorDefinition, second: MonitorDefinition): boolean {
  const limits = ["alertAbove", "alertBelow", "minimumSample"] as const;
  return measureAlike(first, second) && limits.every((limit) => first[limit] === second[limit]);
}

type Stored = { denominator: number | null; value: number | null; lateEvents: number };

export function pointOf(monitor: MonitorDefinition, period: number, stored: Stored | undefined): Point {
  const { denominator = null, value = null, lateEvents = 0 } = stored ?? {};
  const counts = { start: startOf(monitor, period).toISOString(), denominator: denominator ?? 0, lateEvents };
  if (denominator === null) return { ...counts, state: "no_data", value: null };
  if (value === null || denominator < monitor.minimumSample) return { ...counts, state: "too_few", value: null };
  const isBreached = value > (monitor.alertAbove ?? Infinity) || value < (monitor.alertBelow ?? -Infinity);
  return { ...counts, state: isBreached ? "breached" : "within", value };
}

/** Silence ends no alert, and an old healthy point says nothing of now. */
export function stateOf(latest: Point | null, hasOpenAlert: boolean, isUnwatched: boolean): MonitorState {
  if (hasOpenAlert || latest?.state === "breached") return "firing";
  if (!latest) return "waiting";
  return isUnwatched ? "unwatched" : latest.state;
}
