import type { Provenance } from "@/lib/contracts/record";
import type { Action } from "@/lib/contracts/record-parts";
import type { Version } from "@/lib/contracts/version";
import type { Transaction } from "@/lib/platform/database";
import { LIVE_IMPORT } from "../lifecycle/forks";

/** Who did what to a version, frozen as it stands at the seal. */
export async function provenanceOf(
  tx: Transaction,
  version: Version,
  now: Date,
): Promise<Omit<Provenance, "look" | "retrospective">> {
  const { id: versionId, key, number, round } = version;
  const byEmail = { include: { user: { select: { email: true } } }, orderBy: { createdAt: "asc" } } as const;
  const editors = await tx.user.findMany({ where: { id: { in: version.editorIds } }, orderBy: { email: "asc" } });
  const approvals = await tx.approval.findMany({ where: { versionId, round }, ...byEmail });
  const imports = await tx.import.findMany({ where: { versionId, kind: { not: LIVE_IMPORT } }, ...byEmail });
  const earlier = await tx.version.findMany({
    where: { key, number: { lt: number }, launchedAt: { not: null } },
    select: { number: true, records: { where: { final: true }, select: { action: true } } },
    orderBy: { number: "asc" },
  });

  return {
    format: 1,
    experiment: key,
    version: number,
    definitionDigest: version.digest,
    sealedAt: now.toISOString(),
    launchedAt: version.launchedAt!.toISOString(),
    killed: version.killed,
    editors: editors.map(({ email }) => email),
    approvals: approvals.map(({ user, createdAt }) => ({ by: user.email, at: createdAt.toISOString() })),
    solo: version.solo,
    imports: imports.map(({ user, createdAt, file, kind, rows, withdrawnAt }) => ({
      by: user.email,
      at: createdAt.toISOString(),
      file,
      kind,
      rows,
      withdrawn: withdrawnAt !== null,
    })),
    earlierVersions: earlier.map((each) => ({
      version: each.number,
      recommendation: (each.records[0]?.action as Action) ?? null,
    })),
  };
}
