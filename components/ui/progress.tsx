import type { ReactNode } from "react";

export function Progress({ label, value, total }: { label: string; value: number; total: number }): ReactNode {
  return (
    <div
      role="progressbar"
      aria-label={label}
      aria-valuenow={value}
      aria-valuemax={total}
      className="bg-line h-1.5 overflow-hidden rounded-full"
    >
      <div
        className="bg-accent h-full transition-[width]"
        style={{ width: `${Math.min(100, (100 * value) / (total || 1))}%` }}
      />
    </div>
  );
}
