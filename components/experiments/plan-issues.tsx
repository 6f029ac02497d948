import type { ReactNode } from "react";
import type { PlanIssue } from "@/lib/contracts/definition";
import { Notice } from "../ui/notice";

export function PlanIssues({ issues }: { issues: PlanIssue[] }): ReactNode {
  return issues.map(({ level, code, path, message }) => (
    <Notice key={code + path} tone={level === "error" ? "bad" : "warn"}>
      {message}
    </Notice>
  ));
}
