import type { Definition } from "@/lib/contracts/definition";
import type { Actor } from "@/lib/contracts/people";
import { refuseIf } from "@/lib/contracts/refusal";
import type { Comparison, Version, VersionRef } from "@/lib/contracts/version";
import { db, takeLock } from "@/lib/platform/database";
import { compareDefinitions } from "@/lib/rules/compare-definitions";
import { mustStayBlind, whyNotRead } from "@/lib/rules/permissions";
import { findVersion, newestVersion } from "../lifecycle/find-version";

/** The newest other definition that this person read. Reading the current one does not replace it, so a reload keeps the view. */
async function lastRead(actor: Actor, { key, digest, revision: current }: Version): Promise<Definition | null> {
  const reading = await db.reading.findUnique({ where: { userId_key: { userId: actor.id, key } } });
  if (!reading) return null;
  const where = {
    id: { in: [reading.latest, reading.previous ?? reading.latest], lt: current },
    digest: { not: digest },
  };
  const revision = await db.revision.findFirst({ where, orderBy: { id: "desc" } });
  return revision && (JSON.parse(revision.definition) as Definition);
}

/** What differs from what this person last read, and from the version before. */
export async function compareVersion(actor: Actor, ref: VersionRef): Promise<Comparison[]> {
  refuseIf(whyNotRead(actor));
  const version = await findVersion(db, ref);
  if (mustStayBlind(actor, version)) return [];
  const [read, earlier] = await Promise.all([
    lastRead(actor, version),
    newestVersion(db, { key: ref.key, number: { lt: version.number } }),
  ]);

  const comparisons: Comparison[] = [];
  if (read)
    comparisons.push({
      against: "reading",
      label: "Since you last read it",
      changes: compareDefinitions(read, version.definition),
    });
  if (earlier) {
    comparisons.push({
      against: "version",
      label: `Since version ${earlier.number}`,
      changes: compareDefinitions(earlier.definition, version.definition),
    });
  }
  return comparisons;
}

/** Notes that this person has a revision in front of them. One that they could not see whole does not count. */
export async function noteReading(actor: Actor, ref: VersionRef, revision: number): Promise<void> {
  refuseIf(whyNotRead(actor));
  const version = await findVersion(db, ref);
  const { key } = version;
  if (revision !== version.revision || mustStayBlind(actor, version)) return;

  await db.$transaction(async (tx) => {
    await takeLock(tx, `reading:${actor.id}`);
    const where = { userId_key: { userId: actor.id, key } };
    const reading = await tx.reading.findUnique({ where });
    if (!reading) return void (await tx.reading.create({ data: { userId: actor.id, key, latest: revision } }));
    const latest = await tx.revision.findUniqueOrThrow({ where: { id: reading.latest } });
    if (revision > latest.id && latest.digest !== version.digest)
      await tx.reading.update({ where, data: { latest: revision, previous: latest.id } });
  });
}
