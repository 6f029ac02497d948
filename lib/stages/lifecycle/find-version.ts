import type { Definition } from "@/lib/contracts/definition";
import { notFound, Refusal } from "@/lib/contracts/refusal";
import type { Version, VersionRef, VersionState } from "@/lib/contracts/version";
import { takeLock, type Transaction } from "@/lib/platform/database";
import type { Prisma } from "@/prisma/client/client";

const AWAITING_REVIEW = { usesQueue: true, state: { notIn: ["analyzed", "archived"] } };

export const WITH_CONTEXT = {
  approvals: { select: { userId: true, round: true } },
  experiment: { select: { insiderIds: true, versions: { where: AWAITING_REVIEW, select: { id: true } } } },
} satisfies Prisma.VersionInclude;

export function toVersion({
  approvals,
  experiment,
  ...row
}: Prisma.VersionGetPayload<{ include: typeof WITH_CONTEXT }>): Version {
  const standing = row.state === "draft" ? [] : approvals.filter(({ round }) => round === row.round);
  return {
    ...row,
    state: row.state as VersionState,
    definition: JSON.parse(row.definition) as Definition,
    insiderIds: experiment.insiderIds,
    reviewIsAhead: experiment.versions.length > 0,
    approverIds: standing.map(({ userId }) => userId),
  };
}

export async function newestVersion(tx: Transaction, where: Prisma.VersionWhereInput): Promise<Version | null> {
  const row = await tx.version.findFirst({ where, orderBy: { number: "desc" }, include: WITH_CONTEXT });
  return row && toVersion(row);
}

/** Without a number: the newest version in the `preferred` state, or else the newest. */
export async function findVersion(
  tx: Transaction,
  { key, number }: VersionRef,
  preferred?: VersionState,
): Promise<Version> {
  const version =
    (preferred && (await newestVersion(tx, { key, number, state: preferred }))) ??
    (await newestVersion(tx, { key, number }));
  if (version) return version;
  throw new Refusal(
    notFound("no-such-version", number ? `${key} has no version ${number}.` : `There is no experiment ${key}.`),
  );
}

export async function versionById(tx: Transaction, id: string): Promise<Version> {
  return toVersion(await tx.version.findUniqueOrThrow({ where: { id }, include: WITH_CONTEXT }));
}

/** Changes to any version of one experiment take turns. */
export function lockExperiment(tx: Transaction, key: string): Promise<void> {
  return takeLock(tx, `experiment:${key}`);
}
