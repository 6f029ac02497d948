import { refuseFields } from "@/lib/contracts/parse";
import type { Actor } from "@/lib/contracts/people";
import { conflict, type Reason, refuseIf } from "@/lib/contracts/refusal";
import type { Draft } from "@/lib/contracts/requests";
import { isEditable, type Version } from "@/lib/contracts/version";
import { audit } from "@/lib/platform/audit";
import { db } from "@/lib/platform/database";
import { canonicalJson, digestOfText } from "@/lib/platform/digest";
import { whyLacksRole } from "@/lib/rules/permissions";
import { readDefinition } from "@/lib/rules/read-definition";
import { including, moveVersion } from "../lifecycle/change-version";
import { lockExperiment, newestVersion, toVersion, WITH_APPROVALS } from "../lifecycle/find-version";

function whyStale(key: string, newest: Version | null, revision: Draft["revision"]): Reason | null {
  if (revision === undefined || revision === (newest?.revision ?? null)) return null;
  return revision === null || !newest
    ? conflict("key-taken", `Another experiment has the key ${key}, or this one's key was changed. Choose another key.`)
    : conflict("edited-meanwhile", `Someone else changed ${key} while you were editing it. Nothing was overwritten.`);
}

/** Edits the newest version, which voids its approvals. Once that has been launched, a change is a new version. */
export async function saveDraft(actor: Actor, { source, revision }: Draft): Promise<Version> {
  refuseIf(whyLacksRole(actor, "owner"));
  const { value: definition, errors } = readDefinition(source);
  if (errors) refuseFields("invalid-definition", errors);

  const { key, kind, title } = definition;
  const canonical = canonicalJson(definition);
  const digest = digestOfText(canonical);

  return db.$transaction(async (tx) => {
    await lockExperiment(tx, key);
    const newest = await newestVersion(tx, { key });
    refuseIf(whyStale(key, newest, revision));

    const isInPlace = newest && isEditable(newest.state);
    const isLive = isInPlace || newest?.state === "running";
    const isRewording = newest?.state === "draft" && newest.source !== source;
    if (newest?.digest === digest && isLive && !isRewording) return newest;

    const content = { definition: canonical, source, digest, kind, title, revision: (newest?.revision ?? 0) + 1 };
    if (isInPlace) {
      const editors = {
        editorIds: including(newest.editorIds, actor),
        insiderIds: including(newest.insiderIds, actor),
      };
      const version = await moveVersion(tx, newest, "draft", { ...content, ...editors });
      await audit(tx, actor, { type: "version.edited", version, digest, voidedApprovals: newest.approverIds.length });
      return version;
    }

    const authorship = { ownerId: actor.id, editorIds: [actor.id], insiderIds: [actor.id] };
    const experiment = { connectOrCreate: { where: { key }, create: { key } } };
    const data = { ...content, ...authorship, experiment, number: (newest?.number ?? 0) + 1 };
    const version = toVersion(await tx.version.create({ data, include: WITH_APPROVALS }));
    await audit(tx, actor, { type: "version.drafted", version, digest });
    return version;
  });
}
