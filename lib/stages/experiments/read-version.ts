import { AUDIT_PHRASES, type AuditType } from "@/lib/contracts/audit";
import { withoutConfigurations } from "@/lib/contracts/definition";
import type { Actor } from "@/lib/contracts/people";
import type { Action } from "@/lib/contracts/record-parts";
import { refuseIf } from "@/lib/contracts/refusal";
import type { Version, VersionAction, VersionRef, VersionState, VersionView } from "@/lib/contracts/version";
import { formatValue } from "@/lib/contracts/wording";
import { db } from "@/lib/platform/database";
import { mustStayBlind, whyNot, whyNotRead } from "@/lib/rules/permissions";
import { findVersion } from "../lifecycle/find-version";
import { whyNotReadyToLaunch } from "../lifecycle/launch-version";
import { readLive } from "./read-live";
import { summariseVersion } from "./summarise-version";
import { countFailures } from "../lifecycle/failures";
import { judgingOf } from "../lifecycle/judging";
import { waitOf } from "../lifecycle/waits";
import { LIVE_IMPORT } from "../lifecycle/forks";
import { readFork } from "./read-fork";

async function whyNotEach(actor: Actor, version: Version): Promise<VersionView["whyNot"]> {
  const actions = Object.keys(whyNot) as VersionAction[];
  const reasons = Object.fromEntries(
    actions.map((action) => [action, whyNot[action](actor, version)]),
  ) as VersionView["whyNot"];
  return { ...reasons, launch: reasons.launch ?? (await whyNotReadyToLaunch(db, version)) };
}

async function reviewProgress(versionId: string): Promise<VersionView["review"]> {
  const queue = await db.reviewQueue.findUnique({ where: { versionId } });
  if (!queue) return null;
  const [counts] = await db.$queryRaw<[{ pairs: number; reviewed: number; settled: number }]>`
    SELECT count(*)::int AS pairs, count(*) FILTER (WHERE reviewer_ids <> '{}')::int AS reviewed,
      count(*) FILTER (WHERE resolved)::int AS settled
    FROM review_item WHERE queue_id = ${queue.id}::uuid`;
  const status = queue.closedAt ? "closed" : queue.drawnAt ? "open" : "preparing";
  return { ...counts, status, deadline: queue.deadline.toISOString() };
}

type Detail = { interimLook?: number; enrol?: number };

function phraseOf(type: AuditType, { interimLook, enrol }: Detail): string {
  if (interimLook) return `sealed interim look ${interimLook}`;
  return AUDIT_PHRASES[type] + (enrol ? ` to ${formatValue(enrol, "share")}` : "");
}

async function timeline(versionId: string, blind: boolean): Promise<VersionView["timeline"]> {
  // Knowing that the candidate failed a check would mark the answers that fail it.
  const type = blind ? { not: "failures.triaged" } : undefined;
  const entries = await db.auditEntry.findMany({ where: { versionId, type }, orderBy: { number: "asc" } });
  const people = await db.user.findMany({
    where: { email: { in: [...new Set(entries.flatMap(({ actor }) => actor ?? []))] } },
  });
  return entries.map(({ number, time, actor, type, detail, comment }) => ({
    number,
    at: time.toISOString(),
    by: people.find(({ email }) => email === actor)?.name ?? "Docket",
    type: type as AuditType,
    did: phraseOf(type as AuditType, detail as Detail),
    // A comment may well quote a configuration.
    comment: blind ? null : comment,
  }));
}

/** Everything about a version but its results: those are in its record, and nowhere else. */
export async function readVersion(actor: Actor, ref: VersionRef, now: Date = new Date()): Promise<VersionView> {
  refuseIf(whyNotRead(actor));
  const version = await findVersion(db, ref);
  const blind = mustStayBlind(actor, version);
  const versionId = version.id;

  const [versions, people, imports, record, review, entries, reasons, judging, failures, waitsFor] = await Promise.all([
    db.version.findMany({
      where: { key: ref.key },
      select: { number: true, state: true, launchedAt: true },
      orderBy: { number: "desc" },
    }),
    db.user.findMany({ where: { id: { in: [version.ownerId, ...version.approverIds] } } }),
    db.import.findMany({
      where: { versionId, kind: { not: LIVE_IMPORT } },
      include: { user: { select: { name: true } } },
      orderBy: { id: "asc" },
    }),
    db.record.findFirst({
      where: { versionId, final: true },
      select: { digest: true, action: true, summary: true },
    }),
    reviewProgress(versionId),
    timeline(versionId, blind),
    whyNotEach(actor, version),
    judgingOf(db, versionId),
    blind ? null : countFailures(db, versionId),
    version.state === "stopped" ? waitOf(db, version, now) : null,
  ]);
  const interim = await db.record.findMany({
    where: { versionId, final: false },
    select: { look: true, digest: true, sealedAt: true },
    orderBy: { look: "asc" },
  });
  const nameOf = (id: string): string => people.find((person) => person.id === id)?.name ?? "";

  return {
    ...summariseVersion(version),
    definition: blind ? withoutConfigurations(version.definition) : version.definition,
    source: blind ? null : version.source,
    versions: versions.map(({ number, state, launchedAt }) => ({
      number,
      state: state as VersionState,
      launched: launchedAt !== null,
    })),
    owner: nameOf(version.ownerId),
    approvers: version.approverIds.map(nameOf),
    approvalsRequired: version.approvalsRequired,
    solo: version.solo,
    imports: imports.map(({ id, file, kind, rows, user, createdAt, withdrawnAt }) => ({
      id,
      file,
      kind,
      rows,
      by: user.name,
      at: createdAt.toISOString(),
      withdrawn: withdrawnAt !== null,
    })),
    review,
    judging,
    failures,
    waitsFor,
    fork: await readFork(version, blind, now),
    record: record && { ...record, action: record.action as Action },
    interimRecords: interim.map((each) => ({ ...each, sealedAt: each.sealedAt.toISOString() })),
    live: await readLive(version, now),
    timeline: entries,
    whyNot: reasons,
  };
}
