import clsx from "clsx";
import type { ReactNode } from "react";
import { STATE_NAMES, type VersionState } from "@/lib/contracts/version";

const STEPS: VersionState[] = ["draft", "in_review", "approved", "running", "stopped", "analyzed"];

export function Stepper({ state }: { state: VersionState }): ReactNode {
  const reached = STEPS.indexOf(state);
  if (reached < 0) return null;
  return (
    <ol aria-label="Lifecycle" className="grid grid-cols-6 gap-1.5 text-xs">
      {STEPS.map((step, index) => (
        <li key={step} aria-current={index === reached ? "step" : undefined} className="space-y-1.5">
          <div className={clsx("h-1 rounded-full", index <= reached ? "bg-accent" : "bg-line")} />
          <div className={clsx("whitespace-nowrap", index === reached ? "font-semibold" : "text-muted max-sm:sr-only")}>
            {STATE_NAMES[step]}
          </div>
        </li>
      ))}
    </ol>
  );
}
