import type { Actor } from "@/lib/contracts/people";
import type { Preview } from "@/lib/contracts/planner";
import { refuseIf } from "@/lib/contracts/refusal";
import { db } from "@/lib/platform/database";
import { type PastRecord, suggestFigures } from "@/lib/rules/past-figures";
import { whyLacksRole } from "@/lib/rules/permissions";
import { checkPlan } from "@/lib/rules/plan-checks/check-plan";
import { sizePlan } from "@/lib/rules/planner";
import { readDefinition } from "@/lib/rules/read-definition";
import { readCatalogue } from "./catalogue";

const RECENT_RECORDS = 30;

/** Only sealed records: a running version's data would show its effect early. */
async function pastRecords(): Promise<PastRecord[]> {
  const where = { version: { kind: "ab" }, final: true, action: { not: "investigate" } };
  const rows = await db.record.findMany({
    where,
    select: { document: true },
    orderBy: { id: "desc" },
    take: RECENT_RECORDS,
  });
  return rows.map(({ document }) => JSON.parse(document) as PastRecord);
}

/** The median time between one person's verdicts, leaving out breaks and scripts. Null until there are enough. */
async function secondsPerVerdict(): Promise<number | null> {
  const [row] = await db.$queryRaw<{ seconds: number }[]>`
    SELECT percentile_cont(0.5) WITHIN GROUP (ORDER BY gap) AS seconds FROM (
      SELECT date_part('epoch', created_at - lag(created_at) OVER (PARTITION BY reviewer_id ORDER BY created_at)) AS gap
      FROM (SELECT * FROM verdict WHERE revision = 0 ORDER BY id DESC LIMIT 1000) recent JOIN presentation ON presentation.id = presentation_id
    ) gaps WHERE gap BETWEEN 2 AND 600 HAVING count(*) >= 30`;
  return row?.seconds ?? null;
}

/** What saving and submitting this text would find, and what it would take to run. Nothing is stored. */
export async function previewDraft(actor: Actor, source: string): Promise<Preview> {
  refuseIf(whyLacksRole(actor, "owner"));
  const { value: definition, errors } = readDefinition(source, await readCatalogue());
  if (errors) return { definition: null, errors };

  const checked = checkPlan(definition);
  const planner =
    definition.kind === "ab"
      ? { ...sizePlan(definition, null), suggestions: suggestFigures(definition, await pastRecords()) }
      : { ...sizePlan(definition, await secondsPerVerdict()), suggestions: [] };
  return { definition, issues: [...checked.errors, ...checked.warnings], planner };
}
