import type { Actor } from "@/lib/contracts/people";
import type { Action } from "@/lib/contracts/record-parts";
import { refuseIf } from "@/lib/contracts/refusal";
import type { DecisionFilter, DecisionLine } from "@/lib/contracts/results";
import { db } from "@/lib/platform/database";
import { whyNotRead } from "@/lib/rules/permissions";
import type { Prisma } from "@/prisma/client/client";
import { toDecisionEntry } from "./stored-record";

const PAGE_SIZE = 25;

export type DecisionPage = { decisions: DecisionLine[]; total: number; pages: number };

/** Newest first, archived versions included. An override that still needs its second person is not yet a decision. */
export async function listDecisions(actor: Actor, { q, kind, action, page }: DecisionFilter): Promise<DecisionPage> {
  refuseIf(whyNotRead(actor));
  // Prisma passes LIKE's wildcards through.
  const holdsWords = { contains: q.replace(/[\\%_]/g, "\\$&"), mode: "insensitive" } as const;
  const where: Prisma.DecisionWhereInput = {
    final: true,
    ...(action === "override" ? { override: true } : { action }),
    record: { version: { kind } },
    OR: [{ reason: holdsWords }, { record: { version: { OR: [{ key: holdsWords }, { title: holdsWords }] } } }],
  };
  const version = { select: { key: true, number: true, title: true, kind: true } };
  const [total, rows] = await Promise.all([
    db.decision.count({ where }),
    db.decision.findMany({
      where,
      include: { user: { select: { name: true } }, record: { select: { digest: true, action: true, version } } },
      orderBy: { id: "desc" },
      take: PAGE_SIZE,
      skip: (page - 1) * PAGE_SIZE,
    }),
  ]);
  const decisions = rows.map(({ record: { digest, action, version }, ...decision }) => ({
    experiment: version.key,
    version: version.number,
    title: version.title,
    kind: version.kind as DecisionLine["kind"],
    digest,
    recommended: action as Action,
    ...toDecisionEntry(decision),
  }));
  return { decisions, total, pages: Math.ceil(total / PAGE_SIZE) };
}
