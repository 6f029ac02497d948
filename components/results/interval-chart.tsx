"use client";

import type { ReactNode } from "react";
import { Bar, BarChart, type BarShapeProps, CartesianGrid, ReferenceLine, XAxis, YAxis } from "recharts";
import type { Interval } from "@/lib/contracts/primitives";
import { formatInterval, formatValue, type Scale } from "@/lib/contracts/wording";
import type { Tone } from "../ui/tone";
import { AXIS_TEXT, ticksAround } from "./axes";

export type IntervalRow = { label: string; interval: Interval; tone: Tone };
type Mark = { at: number; label: string };
type Props = { title: string; rows: IntervalRow[]; scale: Scale; neutral: Mark; boundary?: Mark };

const COLOURS: Record<Tone, string> = {
  neutral: "var(--color-muted)",
  accent: "var(--color-accent)",
  good: "var(--color-good)",
  warn: "var(--color-warn)",
  bad: "var(--color-bad)",
};
const ROW_HEIGHT = 38;

function Whisker({ x, y, width, height, payload }: BarShapeProps): ReactNode {
  const { interval, tone } = payload as IntervalRow;
  const middle = y + height / 2;
  const dot = x + width * ((interval.estimate - interval.lower) / (interval.upper - interval.lower) || 0);
  return (
    <g className="interval" stroke={COLOURS[tone]} strokeWidth={2} strokeLinecap="round">
      {width > 0 && <path d={`M${x} ${middle - 5}v10M${x} ${middle}h${width}M${x + width} ${middle - 5}v10`} />}
      <circle cx={dot} cy={middle} r={4.5} fill={width > 0 ? COLOURS[tone] : "var(--color-surface)"} />
    </g>
  );
}

/** Intervals on one axis, with "no change" and the approved boundary marked. */
export function IntervalChart({ title, rows, scale, neutral, boundary }: Props): ReactNode {
  if (rows.length === 0) return null;
  const ticks = ticksAround([
    neutral.at,
    boundary?.at ?? neutral.at,
    ...rows.flatMap(({ interval }) => [interval.lower, interval.upper]),
  ]);
  const description = rows.map(({ label, interval }) => `${label}: ${formatInterval(interval, scale)}`).join("; ");

  return (
    <figure>
      <div role="img" aria-label={`${title}. ${description}`}>
        <BarChart
          responsive
          accessibilityLayer={false}
          layout="vertical"
          data={rows}
          margin={{ right: 24 }}
          style={{ width: "100%", height: rows.length * ROW_HEIGHT + 40 }}
        >
          <CartesianGrid horizontal={false} stroke="var(--color-line)" />
          <XAxis
            type="number"
            domain={[ticks[0]!, ticks.at(-1)!]}
            ticks={ticks}
            tickFormatter={(value: number) => formatValue(value, scale)}
            tick={AXIS_TEXT}
            tickLine={false}
            stroke="var(--color-edge)"
          />
          <YAxis
            type="category"
            dataKey="label"
            width={116}
            interval={0}
            tick={{ ...AXIS_TEXT, fill: "var(--color-ink)" }}
            tickLine={false}
            axisLine={false}
          />
          <ReferenceLine x={neutral.at} stroke="var(--color-muted)" />
          {boundary && <ReferenceLine x={boundary.at} stroke="var(--color-ink)" strokeDasharray="4 3" />}
          <Bar
            dataKey={({ interval }: IntervalRow) => [interval.lower, interval.upper]}
            shape={Whisker}
            isAnimationActive={false}
          />
        </BarChart>
      </div>
      <figcaption className="text-muted flex flex-wrap justify-end gap-x-5 text-xs">
        <span className="before:border-muted flex items-center gap-1.5 before:w-5 before:border-t">
          {neutral.label}
        </span>
        {boundary && (
          <span className="before:border-ink flex items-center gap-1.5 before:w-5 before:border-t before:border-dashed">
            {boundary.label}: {formatValue(boundary.at, scale)}
          </span>
        )}
      </figcaption>
    </figure>
  );
}
