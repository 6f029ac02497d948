"use client";

import type { ReactNode } from "react";
import { CartesianGrid, Line, LineChart, ReferenceArea, ReferenceLine, XAxis, YAxis } from "recharts";
import { describeThreshold, formatMeasured } from "@/lib/contracts/monitor-sentences";
import type { MonitorDefinition, Point } from "@/lib/contracts/monitors";
import { durationMs } from "@/lib/contracts/primitives";
import { AXIS_TEXT, ticksAround } from "../results/axes";

const KEY = "flex items-center gap-1.5";

function formatTick(ms: number, period: MonitorDefinition["period"]): string {
  const time = period === "1d" ? {} : ({ hour: "2-digit", minute: "2-digit", hourCycle: "h23" } as const);
  return new Date(ms).toLocaleString("en-US", { month: "short", day: "numeric", ...time, timeZone: "UTC" });
}

/** A breach differs in shape as well as in colour. */
function Dot({ cx, cy, point }: { cx?: number; cy?: number; point: Point }): ReactNode {
  if (point.state === "breached") return <path d={`M${cx} ${cy}m0 -6l6 10h-12z`} fill="var(--color-bad)" />;
  return point.state === "within" && <circle cx={cx} cy={cy} r={2.5} fill="var(--color-accent)" />;
}

/** The line breaks where a period has no value. The table beneath it holds the same numbers. */
export function MonitorChart({ monitor, points }: { monitor: MonitorDefinition; points: Point[] }): ReactNode {
  const starts = points.map(({ start }) => Date.parse(start));
  const halfMs = durationMs(monitor.period) / 2;
  const limits = [monitor.alertBelow, monitor.alertAbove].filter((limit) => limit !== undefined);
  const values = [...limits, ...points.flatMap(({ value }) => value ?? [])];
  const ticks = ticksAround(values).filter((tick) => tick >= 0 || Math.min(...values) < 0);

  return (
    <figure>
      <div role="img" aria-label="The value of each period, against the threshold">
        <LineChart
          responsive
          accessibilityLayer={false}
          data={points}
          margin={{ top: 8, right: 8 }}
          style={{ width: "100%", height: 260 }}
        >
          <CartesianGrid vertical={false} stroke="var(--color-line)" />
          <XAxis
            type="number"
            dataKey={({ start }: Point) => Date.parse(start)}
            domain={[starts[0]! - halfMs, starts.at(-1)! + halfMs]}
            ticks={starts}
            minTickGap={40}
            tickFormatter={(ms: number) => formatTick(ms, monitor.period)}
            tick={AXIS_TEXT}
            tickLine={false}
            stroke="var(--color-edge)"
          />
          <YAxis
            width="auto"
            ticks={ticks}
            domain={[ticks[0]!, ticks.at(-1)!]}
            tickFormatter={(value: number) => formatMeasured(monitor, value)}
            axisLine={false}
            tickLine={false}
            tick={AXIS_TEXT}
          />
          {starts
            .filter((_, index) => points[index]!.value === null)
            .map((ms) => (
              <ReferenceArea key={ms} x1={ms - halfMs} x2={ms + halfMs} fill="var(--color-line)" fillOpacity={0.6} />
            ))}
          {limits.map((limit, side) => (
            <ReferenceLine key={side} y={limit} stroke="var(--color-ink)" strokeDasharray="4 3" />
          ))}
          <Line
            dataKey="value"
            stroke="var(--color-accent)"
            strokeWidth={2}
            dot={({ cx, cy, index }) => <Dot key={index} cx={cx} cy={cy} point={points[index]!} />}
            activeDot={false}
            isAnimationActive={false}
          />
        </LineChart>
      </div>
      <figcaption className="text-muted flex flex-wrap justify-end gap-x-5 text-xs">
        <span className={`${KEY} before:border-accent before:w-5 before:border-t-2`}>By the period’s start, UTC</span>
        <span className={`${KEY} before:border-ink before:w-5 before:border-t before:border-dashed`}>
          Alerts {describeThreshold(monitor)}
        </span>
        <span className={`${KEY} before:text-bad before:content-['▲']`}>Past the threshold</span>
        <span className={`${KEY} before:bg-line before:size-3`}>No data, or too little</span>
      </figcaption>
    </figure>
  );
}
