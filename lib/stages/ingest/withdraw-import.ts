import type { Actor } from "@/lib/contracts/people";
import { notFound, Refusal } from "@/lib/contracts/refusal";
import type { Version, VersionRef } from "@/lib/contracts/version";
import { audit } from "@/lib/platform/audit";
import { actOnVersion } from "../lifecycle/change-version";

/** The rows stay, and the record lists the import as withdrawn. */
export function withdrawImport(actor: Actor, ref: VersionRef, id: number, now: Date = new Date()): Promise<Version> {
  return actOnVersion(actor, ref, "import", async (tx, version) => {
    const where = { id, versionId: version.id, withdrawnAt: null };
    const [withdrawn] = await tx.import.updateManyAndReturn({ where, data: { withdrawnAt: now } });
    if (!withdrawn) throw new Refusal(notFound("no-such-import", `This version has no active import ${id}.`));
    await audit(tx, actor, { type: "import.withdrawn", version, import: id, file: withdrawn.file });
    return version;
  });
}
