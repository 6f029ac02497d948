import type { CriticalFailure, FailureList } from "@/lib/contracts/triage";
import type { Actor } from "@/lib/contracts/people";
import { refuseIf } from "@/lib/contracts/refusal";
import type { VersionRef } from "@/lib/contracts/version";
import { db } from "@/lib/platform/database";
import { type StoredTexts, textsOf } from "@/lib/rules/pair-texts";
import { whyNotSeeSides } from "@/lib/rules/permissions";
import { whyNotTriage } from "@/lib/rules/triage";
import { sum } from "@/lib/stats/arithmetic";
import { findVersion } from "../lifecycle/find-version";

const PAGE_SIZE = 10;

/** The only pairs that are shown with their sides before the seal. Those that await triage come first. */
export async function listFailures(actor: Actor, ref: VersionRef, page: number): Promise<FailureList> {
  const version = await findVersion(db, ref);
  refuseIf(whyNotSeeSides(actor, version));

  const checks = await db.$queryRaw<{ check: string; count: number; total: number }[]>`
    SELECT check_key AS check, count(*) FILTER (WHERE status = 'awaiting')::int AS count, count(*)::int AS total
    FROM critical_failure WHERE version_id = ${version.id}::uuid GROUP BY 1 ORDER BY 1`;
  const rows = await db.$queryRaw<(Omit<CriticalFailure, "texts"> & { stored: StoredTexts })[]>`
    SELECT shown.id, key AS pair, check_key AS check, detail,
      EXISTS (
        SELECT FROM failure other
        WHERE (other.import_id, other.key, side, other.check_key) = (shown.import_id, shown.key, 'production', shown.check_key)
      ) AS "productionFailsToo",
      (SELECT withdrawn_at IS NOT NULL FROM import WHERE id = import_id) AS withdrawn,
      (SELECT json_build_object('ruling', ruling, 'reason', reason, 'by', name)
        FROM triage JOIN account ON account.id = user_id WHERE failure_id = shown.id) AS triage,
      (SELECT json_build_object('content', content, 'productionStatus', production_status, 'candidateStatus', candidate_status)
        FROM pair WHERE (pair.import_id, pair.key) = (shown.import_id, shown.key) LIMIT 1) AS stored
    FROM (
      SELECT id, import_id, key, check_key, detail, status FROM critical_failure WHERE version_id = ${version.id}::uuid
      ORDER BY status, id LIMIT ${PAGE_SIZE} OFFSET ${(page - 1) * PAGE_SIZE}
    ) shown ORDER BY status, shown.id`;

  return {
    failures: rows.map(({ stored, ...failure }) => ({ ...failure, texts: textsOf(stored) })),
    pages: Math.ceil(sum(checks, ({ total }) => total) / PAGE_SIZE),
    awaiting: checks.filter(({ count }) => count > 0).map(({ check, count }) => ({ check, count })),
    whyNot: {
      confirmed: whyNotTriage(actor, version, "confirmed"),
      dismissed: whyNotTriage(actor, version, "dismissed"),
    },
  };
}
