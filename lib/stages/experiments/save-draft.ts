import { usesReviewQueue } from "@/lib/contracts/definition";
import { refuseFields } from "@/lib/contracts/parse";
import type { Actor } from "@/lib/contracts/people";
import { conflict, type Reason, Refusal, refuseIf } from "@/lib/contracts/refusal";
import type { Draft } from "@/lib/contracts/requests";
import { isEditable, type Saved, type Version } from "@/lib/contracts/version";
import { audit } from "@/lib/platform/audit";
import { db } from "@/lib/platform/database";
import { canonicalJson, digestOfText } from "@/lib/platform/digest";
import { whyLacksRole } from "@/lib/rules/permissions";
import { readDefinition } from "@/lib/rules/read-definition";
import { including, moveVersion } from "../lifecycle/change-version";
import { lockExperiment, newestVersion, toVersion, WITH_CONTEXT } from "../lifecycle/find-version";
import { markInsider } from "../lifecycle/reviewers";
import { readCatalogue } from "./catalogue";

function whyStale(key: string, newest: Version | null, revision: Draft["revision"], lastEditor = ""): Reason | null {
  if (revision === undefined || revision === (newest?.revision ?? null)) return null;
  if (revision === null) return conflict("key-taken", `There is already an experiment ${key}. Choose another key.`);
  if (!newest) return conflict("key-changed", "An experiment keeps its key. Clone it to get one with another.");
  return conflict(
    "edited-meanwhile",
    `${lastEditor} changed ${key} while you were editing it. Nothing was overwritten.`,
  );
}

/** Applying the same file again is harmless. A new comment is saved in a draft, and is not worth voiding an approval. */
function changesNothing(newest: Version, { digest, source }: Pick<Version, "digest" | "source">): boolean {
  if (newest.digest !== digest) return false;
  return newest.state === "draft" ? newest.source === source : isEditable(newest.state) || newest.state === "running";
}

/** Edits the newest version, which voids its approvals. Once that has been launched, a change is a new version. */
export async function saveDraft(
  actor: Actor,
  { source, revision, autosave }: Draft,
): Promise<Version & Pick<Saved, "overwrote">> {
  refuseIf(whyLacksRole(actor, "owner"));
  const { value: definition, errors } = readDefinition(source, await readCatalogue());
  if (errors) refuseFields("invalid-definition", errors);

  const { key, kind, title } = definition;
  const canonical = canonicalJson(definition);
  const text = { definition: canonical, source, digest: digestOfText(canonical) };

  return db.$transaction(async (tx) => {
    await lockExperiment(tx, key);
    const newest = await newestVersion(tx, { key });
    const lastEditor = newest && (await tx.revision.findUniqueOrThrow({ where: { id: newest.revision } }).user());
    refuseIf(whyStale(key, newest, revision, lastEditor?.name));
    if (newest && changesNothing(newest, text)) return { ...newest, overwrote: null };
    if (autosave && newest?.state !== "draft") {
      throw new Refusal(
        conflict(
          "no-longer-draft",
          "This is no longer a draft, so your edit has not been saved. Choose Done to save it anyway, which voids any approvals.",
        ),
      );
    }

    await (newest ? markInsider(tx, newest, actor) : tx.experiment.create({ data: { key, insiderIds: [actor.id] } }));
    const saved = await tx.revision.create({ data: { ...text, key, userId: actor.id } });
    const content = { ...text, kind, title, usesQueue: usesReviewQueue(definition), revision: saved.id };

    if (newest && isEditable(newest.state)) {
      const editorIds = including(newest.editorIds, actor);
      const version = await moveVersion(tx, newest, "draft", { ...content, editorIds });
      await audit(tx, actor, {
        type: "version.edited",
        version,
        digest: text.digest,
        voidedApprovals: newest.approverIds.length,
      });
      return {
        ...version,
        overwrote: revision === undefined && lastEditor && lastEditor.id !== actor.id ? lastEditor.name : null,
      };
    }

    const authorship = { ownerId: actor.id, editorIds: [actor.id] };
    const data = { ...content, ...authorship, key, number: (newest?.number ?? 0) + 1 };
    const version = toVersion(await tx.version.create({ data, include: WITH_CONTEXT }));
    await audit(tx, actor, { type: "version.drafted", version, digest: text.digest });
    return { ...version, overwrote: null };
  });
}
