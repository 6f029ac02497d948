"use client";

import type { ReactNode } from "react";
import { CartesianGrid, Line, LineChart, ReferenceLine, XAxis, YAxis } from "recharts";
import type { Planner, Suggestion } from "@/lib/contracts/planner";
import { formatCount, formatValue } from "@/lib/contracts/wording";
import { Button } from "../ui/button";
import { Card } from "../ui/card";

const TEXT = { fill: "var(--color-muted)", fontSize: 11 };
const STROKES = [
  { stroke: "var(--color-accent)" },
  { stroke: "var(--color-good)", strokeDasharray: "6 3" },
  { stroke: "var(--color-warn)", strokeDasharray: "2 3" },
  { stroke: "var(--color-bad)", strokeDasharray: "8 3 2 3" },
];

const strokeOf = (index: number): (typeof STROKES)[number] => STROKES[index % STROKES.length]!;

function PowerCurve({ curve, needs, planned, targetPower, size }: Planner): ReactNode {
  if (curve.length === 0) return null;
  return (
    <figure>
      <div role="img" aria-label={`Power against the number of ${size}`}>
        <LineChart
          responsive
          accessibilityLayer={false}
          data={curve}
          margin={{ top: 6, right: 8 }}
          style={{ width: "100%", height: 150 }}
        >
          <CartesianGrid vertical={false} stroke="var(--color-line)" />
          <XAxis
            type="number"
            dataKey="size"
            domain={[0, "dataMax"]}
            tickCount={4}
            height={20}
            tick={TEXT}
            tickLine={false}
            stroke="var(--color-edge)"
            tickFormatter={(value: number) => value.toLocaleString("en-US", { notation: "compact" })}
          />
          <YAxis
            domain={[0, 1]}
            ticks={[0, targetPower, 1]}
            width={38}
            interval={0}
            tick={TEXT}
            tickLine={false}
            axisLine={false}
            tickFormatter={(value: number) => formatValue(value, "share")}
          />
          {planned && <ReferenceLine x={planned} stroke="var(--color-ink)" />}
          {needs.map((_need, index) => (
            <Line
              key={index}
              dataKey={({ powers }: Planner["curve"][number]) => powers[index]}
              dot={false}
              activeDot={false}
              strokeWidth={2}
              isAnimationActive={false}
              {...strokeOf(index)}
            />
          ))}
        </LineChart>
      </div>
      <figcaption className="text-muted text-center text-xs">Power by {size}. The upright line is the plan.</figcaption>
    </figure>
  );
}

export function PlannerCard({
  planner,
  onUse,
}: {
  planner: Planner;
  onUse: (suggestion: Suggestion) => void;
}): ReactNode {
  return (
    <Card title="Planner">
      <dl className="space-y-1">
        {Object.entries(planner.facts).map(([term, value]) => (
          <div key={term} className="flex justify-between gap-4">
            <dt className="text-muted">{term}</dt>
            <dd className="text-end font-semibold tabular-nums">{value}</dd>
          </div>
        ))}
      </dl>
      <PowerCurve {...planner} />
      <ul className="space-y-2">
        {planner.needs.map(({ title, needed, power, note }, index) => (
          <li key={index} className="grid grid-cols-[1.25rem_minmax(0,1fr)_auto] items-baseline gap-x-2">
            <svg aria-hidden width={20} height={8}>
              {needed && <path d="M0 4h20" strokeWidth={2} {...strokeOf(index)} />}
            </svg>
            <span className="font-medium wrap-anywhere">{title}</span>
            <span className="tabular-nums">{power !== null && `${Math.floor(power * 100 + 1e-6)}% power`}</span>
            <span className="text-muted col-span-2 col-start-2 text-xs">
              {[needed && `Needs ${formatCount(needed)} ${planner.size}`, note].filter(Boolean).join(" · ")}
            </span>
          </li>
        ))}
      </ul>
      {planner.suggestions.length > 0 && (
        <div className="space-y-2 border-t pt-3">
          <h3 className="font-semibold">From past records</h3>
          {planner.suggestions.map((suggestion) => (
            <p key={suggestion.label} className="flex items-center justify-between gap-2 text-xs">
              {suggestion.label}.
              <Button aria-label={`Use: ${suggestion.label}`} onClick={() => onUse(suggestion)}>
                Use
              </Button>
            </p>
          ))}
        </div>
      )}
    </Card>
  );
}
