import { z } from "zod";
import type { MetricContract } from "./metric";
import { Duration, durationMs, Key, Name, Page } from "./primitives";

export const PERIODS = ["5m", "15m", "1h", "6h", "1d"] as const;
export const MONITOR_DEFAULTS = { period: "1h", minimumSample: 30, lateness: "24h" } as const;

export const MonitorSettings = z.strictObject({
  key: Key,
  title: Name.optional(),
  metric: Name.describe("The key of a metric in the catalogue."),
  unit: Name.describe("The unitType of the outcomes that count."),
  among: Name.optional().describe("For a proportion or a mean: a further event that puts a unit in the denominator."),
  period: z.enum(PERIODS).default(MONITOR_DEFAULTS.period).describe("How much time one point covers."),
  alertAbove: z.number().optional(),
  alertBelow: z.number().optional(),
  minimumSample: z
    .int()
    .min(1)
    .default(MONITOR_DEFAULTS.minimumSample)
    .describe("The least denominator that gives a period a value."),
  lateness: Duration.refine((duration) => !(durationMs(duration) > durationMs("7d")), "must be at most 7d")
    .default(MONITOR_DEFAULTS.lateness)
    .describe("How long after a period's end an event still revises it."),
});
export type MonitorSettings = z.infer<typeof MonitorSettings>;

/** For a route whose address already names the monitor. */
export const MonitorChange = MonitorSettings.partial({ key: true });
export const MonitorAddress = z.object({ key: Key, page: Page });

/** `contract` is the catalogue's metric as it was when the monitor was last saved. */
export type MonitorDefinition = MonitorSettings & { contract: MetricContract };

/** A period with too small a sample has no value to draw or to judge. */
export type Point = { start: string; denominator: number; lateEvents: number } & (
  { state: "no_data" | "too_few"; value: null } | { state: "within" | "breached"; value: number }
);
export type JudgedPoint = Extract<Point, { value: number }>;

/** Only `within` is healthy. */
export type MonitorState = "firing" | "within" | "too_few" | "no_data" | "waiting" | "unwatched";

export type Alert = { raisedAt: string; cause: string; endedAt: string | null; ending: string | null };

export type MonitorSummary = {
  definition: MonitorDefinition;
  state: MonitorState;
  measuredAt: string | null;
  /** The worker has missed several rounds. An alert that was open then is still firing. */
  isUnwatched: boolean;
  /** The last period that had ended by `measuredAt`. */
  latest: Point | null;
  openAlert: Alert | null;
};

export type MonitorView = MonitorSummary & {
  /** One page of periods, oldest first and without gaps. The first page ends with the latest. */
  points: Point[];
  pages: number;
  /** The most recent, newest first. */
  alerts: Alert[];
  alertCount: number;
  /** The keys of running experiments that measure the same events, and whose arms are pooled here. */
  experiments: string[];
};

/** Whether the denominator is a number of units, which an experiment would take from its exposures. */
export function countsUnits({ type }: MetricContract): boolean {
  return type === "proportion" || type === "mean";
}

/** The metric less what needs an exposure: a window starts at one, and exclusions read its attributes. */
export function withoutExposure(contract: MetricContract): MetricContract {
  return { ...contract, window: undefined, exclude: [] };
}
