import type { Actor, Role } from "@/lib/contracts/people";
import type { VersionLine } from "@/lib/contracts/version";
import { whyNotRead } from "@/lib/rules/permissions";
import type { Prisma } from "@/prisma/client/client";
import { db } from "@/lib/platform/database";
import { versionLines } from "./version-lines";

export const MOST_IN_A_LIST = 50;

export type Inbox = Record<"toApprove" | "toDecide" | "toAdvance" | "latestRecords", VersionLine[]>;

export async function readInbox(actor: Actor): Promise<Inbox> {
  const as = async (role: Role, where: Prisma.VersionWhereInput): Promise<VersionLine[]> =>
    actor.roles.includes(role) ? versionLines(where, MOST_IN_A_LIST) : [];
  const isEditor = { editorIds: { has: actor.id } };
  const signed = await db.$queryRaw<{ id: string }[]>`
    SELECT id FROM version JOIN approval ON version_id = id AND approval.round = version.round
    WHERE state = 'in_review' AND user_id = ${actor.id}::uuid`;

  const [toApprove, toDecide, toAdvance, latestRecords] = await Promise.all([
    as("approver", {
      state: "in_review",
      id: { notIn: signed.map(({ id }) => id) },
      OR: [{ solo: true }, { NOT: isEditor }],
    }),
    as("approver", {
      state: "analyzed",
      records: { none: { decisions: { some: { OR: [{ final: true }, { userId: actor.id }] } } } },
    }),
    as("owner", { state: { in: ["draft", "approved", "running"] }, ...isEditor }),
    whyNotRead(actor) ? [] : versionLines({ state: "analyzed" }, 6),
  ]);
  return { toApprove, toDecide, toAdvance, latestRecords };
}
