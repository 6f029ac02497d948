import type { FailureCounts } from "@/lib/contracts/triage";
import type { Transaction } from "@/lib/platform/database";

/** The candidate's critical failures, or null if it has none. */
export async function countFailures(tx: Transaction, versionId: string): Promise<FailureCounts | null> {
  const [counts] = await tx.$queryRaw<FailureCounts[]>`
    SELECT count(*) FILTER (WHERE status = 'awaiting')::int AS awaiting,
      count(*) FILTER (WHERE status = 'confirmed')::int AS confirmed,
      count(*) FILTER (WHERE status = 'dismissed')::int AS dismissed
    FROM critical_failure WHERE version_id = ${versionId}::uuid HAVING count(*) > 0`;
  return counts ?? null;
}
