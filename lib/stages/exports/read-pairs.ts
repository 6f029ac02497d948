import type { PairFilter, QueueVerdict, UnblindedPair } from "@/lib/contracts/pairs";
import type { Actor } from "@/lib/contracts/people";
import { conflict, Refusal, refuseIf } from "@/lib/contracts/refusal";
import type { Position } from "@/lib/contracts/review";
import type { Version, VersionRef } from "@/lib/contracts/version";
import { audit } from "@/lib/platform/audit";
import { db, inBatches } from "@/lib/platform/database";
import { contentOf, type StoredTexts, textsOf } from "@/lib/rules/pair-texts";
import { whyNotSeeSides } from "@/lib/rules/permissions";
import { decodeChoice, sideAt } from "@/lib/rules/verdicts";
import { Prisma } from "@/prisma/client/client";
import { findVersion } from "../lifecycle/find-version";

const PAGE_SIZE = 10;

type Row = Omit<UnblindedPair, "verdicts"> & {
  stored: StoredTexts;
  queued: (Omit<QueueVerdict, "verdict" | "flagged"> & { flags: Position[] })[];
  imported: UnblindedPair["verdicts"];
};

async function sealedShadow(actor: Actor, ref: VersionRef): Promise<Version> {
  const version = await findVersion(db, ref, "analyzed");
  refuseIf(whyNotSeeSides(actor, version));
  if (version.definition.kind === "shadow" && (await db.record.count({ where: { versionId: version.id } })))
    return version;
  throw new Refusal(conflict("not-sealed", "Pairs can be read once a shadow's record is sealed."));
}

async function idsOf(versionId: string, condition: Prisma.Sql = Prisma.sql`true`): Promise<bigint[]> {
  const rows = await db.$queryRaw<{ id: bigint }[]>`
    SELECT pair.id FROM active_pair pair LEFT JOIN pair_label ON pair_id = pair.id
    WHERE pair.version_id = ${versionId}::uuid AND ${condition} ORDER BY pair.id`;
  return rows.map(({ id }) => id);
}

async function loadPairs(versionId: string, ids: bigint[]): Promise<UnblindedPair[]> {
  const imports = Prisma.sql`import_id IN (SELECT import_id FROM active_import WHERE version_id = ${versionId}::uuid)`;
  const list = (query: Prisma.Sql): Prisma.Sql =>
    Prisma.sql`(SELECT coalesce(json_agg(row), '[]') FROM (${query}) row)`;
  const rows = await db.$queryRaw<Row[]>`
    SELECT pair.key AS id, unit, state, weight, attributes, candidate_slot AS "candidateSlot",
      json_build_object('content', content, 'productionStatus', production_status, 'candidateStatus', candidate_status) AS stored,
      (SELECT json_build_object('outcome', outcome, 'score', score, 'inclusion', inclusion)
        FROM pair_label WHERE pair_id = pair.id) AS label,
      ${list(Prisma.sql`
        SELECT account.name AS reviewer, left_slot AS "leftSlot", choice, flags, note, repeat,
          NOT repeat AND reviewer_id = ANY (reviewer_ids) AND EXISTS (SELECT FROM pair_label WHERE pair_id = pair.id) AS counts
        FROM standing_verdict given JOIN account ON account.id = reviewer_id JOIN review_item item ON item.id = given.item_id
        WHERE given.item_id = draw.item_id ORDER BY given.id`)} AS queued,
      ${list(Prisma.sql`SELECT DISTINCT ON (reviewer) reviewer, verdict, note FROM label WHERE key = pair.key AND ${imports}`)} AS imported,
      ${list(Prisma.sql`
        SELECT judge, first, verdict, max(reason) AS reason, NULL::int AS trial FROM judgment
        WHERE key = pair.key AND ${imports}
          AND judge NOT IN (SELECT key FROM judge_run WHERE version_id = ${versionId}::uuid AND judge ? 'model') GROUP BY 1, 2, 3
        UNION ALL SELECT run.key, first, verdict, reason, CASE WHEN baseline IS NOT NULL THEN run.id END
        FROM judge_call JOIN judge_run run ON run.id = run_id WHERE pair_id = pair.id AND verdict IS NOT NULL AND NOT repeat
        ORDER BY trial NULLS FIRST, judge, first DESC`)} AS judgments,
      ${list(Prisma.sql`
        SELECT DISTINCT side, check_key AS check, detail FROM failure WHERE (import_id, key) = (pair.import_id, pair.key)`)} AS failures,
      (SELECT coalesce(jsonb_agg(lineage || jsonb_build_object('side', side) ORDER BY side DESC), '[]')
        FROM half WHERE version_id = ${versionId}::uuid AND key = pair.key) AS lineage
    FROM pair LEFT JOIN draw ON pair_id = pair.id WHERE pair.id = ANY (${ids}::bigint[]) ORDER BY pair.id`;

  return rows.map(({ stored, queued, imported, ...pair }) => {
    const decoded = queued.map(({ flags, ...given }) => ({
      ...given,
      verdict: given.choice === "skip" ? given.choice : decodeChoice(given.choice, given.leftSlot, pair.candidateSlot!),
      flagged: flags.map((position) => sideAt(position, given.leftSlot, pair.candidateSlot!)),
    }));
    const { production, candidate } = contentOf(stored.content);
    const runs = pair.lineage.length > 0 ? { production, candidate } : undefined;
    return { ...pair, ...textsOf(stored), runs, verdicts: [...decoded, ...imported] };
  });
}

function conditionOf({ show, judge }: PairFilter): Prisma.Sql | undefined {
  if (show === "labelled") return Prisma.sql`outcome IS NOT NULL`;
  if (show === "disagreements")
    return judge ? Prisma.sql`${judge} = ANY (disagreeing_judges)` : Prisma.sql`disagreeing_judges <> '{}'`;
  if (show === "failures") return Prisma.sql`(pair.import_id, pair.key) IN (SELECT import_id, key FROM failure)`;
}

export async function readPairs(
  actor: Actor,
  ref: VersionRef,
  filter: PairFilter,
): Promise<{ pairs: UnblindedPair[]; total: number; pages: number }> {
  const version = await sealedShadow(actor, ref);
  const ids = await idsOf(version.id, conditionOf(filter));
  const pairs = await loadPairs(version.id, ids.slice((filter.page - 1) * PAGE_SIZE, filter.page * PAGE_SIZE));
  return { pairs, total: ids.length, pages: Math.ceil(ids.length / PAGE_SIZE) };
}

/** Every pair as a line of JSON: enough to rebuild the record's counts. */
export async function exportPairs(actor: Actor, ref: VersionRef): Promise<AsyncGenerator<string>> {
  const version = await sealedShadow(actor, ref);
  const ids = await idsOf(version.id);
  await db.$transaction((tx) => audit(tx, actor, { type: "pairs.exported", version, pairs: ids.length }));
  return (async function* () {
    for (const batch of inBatches(ids, 200))
      yield (await loadPairs(version.id, batch)).map((pair) => `${JSON.stringify(pair)}\n`).join("");
  })();
}
