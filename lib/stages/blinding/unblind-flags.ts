import { REVIEWER_FLAG } from "@/lib/contracts/checks";
import type { Position, Slot } from "@/lib/contracts/review";
import { db, insertRows, takeLock } from "@/lib/platform/database";
import { sideAt } from "@/lib/rules/verdicts";

type Flag = { pair: object; position: Position; leftSlot: Slot; candidateSlot: Slot; note: string | null };

/** Once no verdict can change, turns each flag into a critical failure of the side that it was on. */
export function unblindFlags(versionId: string, now: Date = new Date()): Promise<void> {
  return db.$transaction(async (tx) => {
    await takeLock(tx, `advance:${versionId}`);
    const where = { versionId, drawnAt: { not: null }, closedAt: { not: null }, unblindedAt: null };
    const [queue] = await tx.reviewQueue.updateManyAndReturn({ where, data: { unblindedAt: now } });
    if (!queue) return;

    const flags = await tx.$queryRaw<Flag[]>`
      SELECT json_build_object('import_id', import_id, 'line', line, 'key', key, 'pair_fingerprint', fingerprint) AS pair,
        unnest(flags) AS position, left_slot AS "leftSlot", candidate_slot AS "candidateSlot", note
      FROM standing_verdict JOIN draw USING (item_id) JOIN pair ON pair.id = pair_id
      WHERE queue_id = ${queue.id}::uuid ORDER BY standing_verdict.id`;

    const notesByAnswer = new Map<string, string[]>();
    for (const { pair, position, leftSlot, candidateSlot, note } of flags) {
      const answer = JSON.stringify({ ...pair, side: sideAt(position, leftSlot, candidateSlot) });
      notesByAnswer.set(answer, [...(notesByAnswer.get(answer) ?? []), note ?? "Flagged without a note"]);
    }
    const failures = [...notesByAnswer].map(([answer, notes]) => ({
      ...(JSON.parse(answer) as object),
      check_key: REVIEWER_FLAG,
      critical: true,
      detail: notes.join("\n"),
    }));
    await insertRows(tx, "failure", failures);
  });
}
