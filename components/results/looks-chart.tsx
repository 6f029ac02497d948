"use client";

import type { ReactNode } from "react";
import { CartesianGrid, Line, LineChart, ReferenceLine, XAxis, YAxis } from "recharts";
import type { PlannedLook, TakenLook } from "@/lib/contracts/ab-record";
import { formatCount, formatValue } from "@/lib/contracts/wording";
import { AXIS_TEXT, ticksAround } from "./axes";

type Point = PlannedLook & Partial<TakenLook>;
type Props = { looks: TakenLook[]; looksAhead: PlannedLook[]; treatments: string[] };

const STILL = { isAnimationActive: false, activeDot: false } as const;

/** Each treatment's score at each look, between the boundaries. The table beside it holds the same numbers. */
export function LooksChart({ looks, looksAhead, treatments }: Props): ReactNode {
  const points: Point[] = [...looks, ...looksAhead];
  const scores = looks.flatMap(({ primary }) => primary.flatMap(({ score }) => score ?? []));
  const ticks = ticksAround([...scores, ...points.flatMap(({ boundary }) => [boundary, -boundary])]);

  return (
    <figure>
      <div role="img" aria-label="The score at each look, against its boundaries">
        <LineChart
          responsive
          accessibilityLayer={false}
          data={points}
          margin={{ top: 8, right: 24 }}
          style={{ width: "100%", height: 240 }}
        >
          <CartesianGrid vertical={false} stroke="var(--color-line)" />
          <XAxis
            type="number"
            dataKey="units"
            domain={[0, "dataMax"]}
            ticks={[...new Set(points.map(({ units }) => units))]}
            tickFormatter={formatCount}
            tick={AXIS_TEXT}
            tickLine={false}
            stroke="var(--color-edge)"
          />
          <YAxis
            domain={[ticks[0]!, ticks.at(-1)!]}
            ticks={ticks}
            tickFormatter={(value: number) => formatValue(value, "difference")}
            width={36}
            tick={AXIS_TEXT}
            tickLine={false}
            axisLine={false}
          />
          <ReferenceLine y={0} stroke="var(--color-muted)" />
          {[1, -1].map((side) => (
            <Line
              key={side}
              dataKey={({ boundary }: Point) => side * boundary}
              stroke="var(--color-ink)"
              strokeDasharray="4 3"
              dot={{ r: 2.5, fill: "var(--color-surface)", strokeDasharray: "none" }}
              {...STILL}
            />
          ))}
          {treatments.map((variant, arm) => (
            <Line
              key={variant}
              dataKey={({ primary }: Point) => primary?.[arm]?.score}
              stroke="var(--color-accent)"
              strokeWidth={2}
              dot={{ r: 3.5, fill: "var(--color-accent)" }}
              label={({ index, x, y }) =>
                treatments.length > 1 &&
                index === looks.length - 1 && (
                  <text x={Number(x) - 6} y={Number(y) - 8} textAnchor="end" {...AXIS_TEXT}>
                    {variant}
                  </text>
                )
              }
              {...STILL}
            />
          ))}
        </LineChart>
      </div>
      <figcaption className="text-muted flex flex-wrap justify-end gap-x-5 text-xs">
        <span className="before:border-accent flex items-center gap-1.5 before:w-5 before:border-t-2">
          Score, by units analysed
        </span>
        <span className="before:border-ink flex items-center gap-1.5 before:w-5 before:border-t before:border-dashed">
          Boundaries
        </span>
      </figcaption>
    </figure>
  );
}
