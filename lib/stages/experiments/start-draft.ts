import { rewriteDraft } from "@/lib/contracts/draft-text";
import type { Actor } from "@/lib/contracts/people";
import type { SealedRecord } from "@/lib/contracts/record";
import { notFound, Refusal, refuseIf } from "@/lib/contracts/refusal";
import type { DraftOrigin } from "@/lib/contracts/requests";
import { TEMPLATES, templateSource } from "@/lib/contracts/templates";
import { type DraftStart, isEditable, type Version } from "@/lib/contracts/version";
import { db } from "@/lib/platform/database";
import { confirmSegment, gatherMore } from "@/lib/rules/follow-ups";
import { whyHidden, whyLacksRole } from "@/lib/rules/permissions";
import { findVersion, versionById } from "../lifecycle/find-version";

async function unusedKey(wanted: string): Promise<string> {
  const stem = wanted
    .toLowerCase()
    .replace(/[^a-z0-9._]+/g, "-")
    .slice(0, 56)
    .replace(/-$/, "");
  const taken = new Set((await db.experiment.findMany({ where: { key: { startsWith: stem } } })).map(({ key }) => key));
  let key = stem;
  for (let count = 2; taken.has(key); count++) key = `${stem}-${count}`;
  return key;
}

function sourceOf(actor: Actor, version: Version): string {
  refuseIf(whyHidden(actor, version));
  return version.source;
}

async function followUp(
  actor: Actor,
  { record: digest, attribute, value }: Extract<DraftOrigin, { record: string }>,
): Promise<DraftStart> {
  const row = await db.record.findUnique({ where: { digest } });
  if (!row) throw new Refusal(notFound("no-record", "No record has this digest."));
  const record = JSON.parse(row.document) as SealedRecord;
  const source = sourceOf(actor, await versionById(db, row.versionId));

  if (attribute && value) {
    const key = await unusedKey(`${record.experiment}-${value}`);
    const notice = "An exploratory finding is a lead, not a result. This draft tests it on fresh data.";
    return {
      source: rewriteDraft(source, [[["key"], key], ...confirmSegment(record, attribute, value)]),
      existing: null,
      notice,
    };
  }
  const { key, number, revision, state } = await findVersion(db, { key: record.experiment });
  const replaces = isEditable(state) ? ` Saving it replaces version ${number}, which has not been launched.` : "";
  const notice = `This is version ${record.version} with a larger plan. Its data will not be reused, and the next record will list this attempt.${replaces}`;
  return { source: rewriteDraft(source, gatherMore(record)), existing: { key, revision, autosave: false }, notice };
}

/** The text that the editor opens with. Nothing is stored until the owner saves it. */
export async function startDraft(actor: Actor, origin: DraftOrigin): Promise<DraftStart> {
  refuseIf(whyLacksRole(actor, "owner"));
  if ("record" in origin) return followUp(actor, origin);
  if ("clone" in origin) {
    const version = await findVersion(db, { key: origin.clone, number: origin.version });
    const source = rewriteDraft(sourceOf(actor, version), [[["key"], await unusedKey(`${version.key}-copy`)]]);
    return { source, existing: null, notice: `A copy of ${version.key}, version ${version.number}.` };
  }
  const template = Object.hasOwn(TEMPLATES, origin.template) && TEMPLATES[origin.template];
  if (!template) throw new Refusal(notFound("no-such-template", "There is no such template."));
  const notice = "The figures in a template are examples. Replace them with your own.";
  return { source: templateSource(template, origin.kind, await unusedKey(origin.template)), existing: null, notice };
}
