import type { ReactNode } from "react";
import type { JudgingProgress } from "@/lib/contracts/judge";
import { formatCount, formatUsd, plural } from "@/lib/contracts/wording";
import { Notice } from "../ui/notice";
import { Progress } from "../ui/progress";

export function JudgingBar({
  name,
  calls,
  done,
  invalid,
  spentUsd,
  maxSpendUsd,
  problem,
}: JudgingProgress & { name: string }): ReactNode {
  return (
    <div className="space-y-2">
      <p className="font-medium wrap-anywhere">{name}</p>
      <Progress label={`Calls to ${name}`} value={done} total={calls} />
      <p className="text-muted">
        {formatCount(done)} of {plural(calls, "call")}
        {invalid > 0 && `, ${formatCount(invalid)} invalid`} · {formatUsd(spentUsd)} of {formatUsd(maxSpendUsd)}
      </p>
      {problem && <Notice tone="warn">{problem}</Notice>}
    </div>
  );
}
