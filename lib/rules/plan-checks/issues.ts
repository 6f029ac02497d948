import type { PlanIssue } from "@/lib/contracts/definition";

export type Issues = Generator<PlanIssue>;

export function error(code: string, path: string, why: string, fix: string): PlanIssue {
  return { level: "error", code, path, message: `${why} ${fix}` };
}

export function warning(code: string, path: string, why: string, fix: string): PlanIssue {
  return { ...error(code, path, why, fix), level: "warning" };
}
