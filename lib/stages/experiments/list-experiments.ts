import type { Actor } from "@/lib/contracts/people";
import { refuseIf } from "@/lib/contracts/refusal";
import type { ExperimentFilter } from "@/lib/contracts/requests";
import type { VersionLine } from "@/lib/contracts/version";
import { db } from "@/lib/platform/database";
import { whyNotRead } from "@/lib/rules/permissions";
import { versionLines } from "./version-lines";

const PAGE_SIZE = 25;

export type ExperimentPage = { experiments: VersionLine[]; total: number; pages: number };

/** Each experiment once, as its newest version that matches. Archived ones show only when asked for. */
export async function listExperiments(
  actor: Actor,
  { q, kind, state, mine, page }: ExperimentFilter,
): Promise<ExperimentPage> {
  refuseIf(whyNotRead(actor));
  const [{ ids, total }] = await db.$queryRaw<[{ ids: string[]; total: number }]>`
    WITH matches AS (
      SELECT DISTINCT ON (key) id, key, updated_at FROM version
      WHERE coalesce(state = ${state ?? null}, state <> 'archived') AND coalesce(kind = ${kind ?? null}, true)
        AND (NOT ${mine} OR ${actor.id}::uuid = ANY (editor_ids))
        AND strpos(lower(key || ' ' || title), lower(${q})) > 0
      ORDER BY key, number DESC
    )
    SELECT (SELECT count(*)::int FROM matches) AS total, ARRAY(
      SELECT id::text FROM matches ORDER BY updated_at DESC, key LIMIT ${PAGE_SIZE} OFFSET ${(page - 1) * PAGE_SIZE}
    ) AS ids`;
  return {
    experiments: await versionLines({ id: { in: ids } }, PAGE_SIZE),
    total,
    pages: Math.ceil(total / PAGE_SIZE),
  };
}
