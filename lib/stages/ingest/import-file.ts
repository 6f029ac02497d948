import { createWriteStream } from "node:fs";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { type Definition, usesReviewQueue } from "@/lib/contracts/definition";
import { IMPORT_KINDS, type ImportKind, type ImportOptions, type ImportResult } from "@/lib/contracts/imports";
import type { Actor } from "@/lib/contracts/people";
import { conflict, invalid, Refusal, refuseIf } from "@/lib/contracts/refusal";
import type { Version, VersionRef } from "@/lib/contracts/version";
import { formatList } from "@/lib/contracts/wording";
import { audit } from "@/lib/platform/audit";
import { db, LONG_WORK, takeLock, type Transaction } from "@/lib/platform/database";
import { authorisedVersion } from "../lifecycle/change-version";
import { lockExperiment } from "../lifecycle/find-version";
import { markInsider, whyNobodyToReview } from "../lifecycle/reviewers";
import { abReaders } from "./ab-readers";
import { countDuplicates, whyAmbiguousRepeat, whyConflicting, whyOrphaned } from "./compare-with-stored";
import type { RowReader } from "./row-reader";
import { shadowReaders } from "./shadow-readers";
import { stageRows } from "./stage-rows";

/** Rolls the transaction back, and carries the answer out of it. */
class NothingToStore extends Error {
  constructor(readonly result: ImportResult) {
    super(result.status);
  }
}

function readerFor(definition: Definition, kind: ImportKind, { unitPerRow }: ImportOptions): RowReader {
  const readers: Partial<Record<ImportKind, RowReader>> =
    definition.kind === "ab" ? abReaders(definition) : shadowReaders(definition);
  const reader = readers[kind];
  if (!reader) {
    throw new Refusal(invalid("wrong-kind", `This version takes ${formatList(Object.keys(readers), "disjunction")}.`));
  }
  if (kind === "labels" && usesReviewQueue(definition)) {
    const why = "This version was approved to take its labels from the blind queue.";
    throw new Refusal(conflict("labels-not-approved", `${why} Imported labels need review.source: imported.`));
  }
  if (unitPerRow && kind !== IMPORT_KINDS[definition.kind][0]) {
    throw new Refusal(
      invalid("ids-required", `A file of ${kind} must name its ids, so --unit-per-row does not apply.`),
    );
  }
  return reader;
}

async function store(
  tx: Transaction,
  actor: Actor,
  version: Version,
  path: string,
  options: ImportOptions,
): Promise<ImportResult> {
  const { file, unitPerRow } = options;
  const kind = options.as ?? IMPORT_KINDS[version.definition.kind][0];
  const reader = readerFor(version.definition, kind, options);
  const ref = { key: version.key, number: version.number };

  // Imports into one version take turns. A stop does not wait for them.
  await takeLock(tx, `import:${version.id}`);
  await authorisedVersion(tx, actor, ref, "import");
  const earlier = await tx.import.findMany({ where: { versionId: version.id } });
  const active = earlier.filter(({ withdrawnAt }) => !withdrawnAt);
  const continuesNumbering = unitPerRow && active.some((each) => each.unitPerRow);
  const firstRowId = continuesNumbering ? earlier.reduce((next, { rows }) => next + rows, 1) : 1;

  const data = { versionId: version.id, userId: actor.id, file, kind, unitPerRow, fingerprint: "", rows: 0 };
  const { id: importId } = await tx.import.create({ data });
  const { rows, fingerprint } = await stageRows(tx, { importId, path, reader, options, firstRowId });
  const counts = { kind, rows, notes: reader.notes?.() ?? [] };
  if (active.some((each) => each.fingerprint === fingerprint)) {
    throw new NothingToStore({ ...counts, id: null, status: "unchanged", accepted: 0, duplicates: rows });
  }

  const staged = { versionId: version.id, importId, kind };
  refuseIf((await whyConflicting(tx, staged)) ?? (await whyOrphaned(tx, staged)));
  if (!options.append && continuesNumbering) {
    const why = "An earlier file also had no ids, so Docket cannot tell whether these rows repeat it.";
    throw new Refusal(conflict("append-required", `${why} If they are new, use --append. Nothing was imported.`));
  }
  if (!options.append && active.length > 0) refuseIf(await whyAmbiguousRepeat(tx, staged));
  const duplicates = await countDuplicates(tx, staged);
  const result = { ...counts, accepted: rows - duplicates, duplicates };
  if (options.dryRun) throw new NothingToStore({ ...result, id: null, status: "dry_run" });

  await lockExperiment(tx, version.key);
  const stillRunning = await authorisedVersion(tx, actor, ref, "import");
  refuseIf(await whyNobodyToReview(tx, await markInsider(tx, stillRunning, actor)));
  await tx.import.update({ where: { id: importId }, data: { rows, fingerprint } });
  await audit(tx, actor, { type: "import.added", version, import: importId, file, kind, rows });
  return { ...result, id: importId, status: "imported" };
}

/** All of the file or none of it. */
export async function importFile(
  actor: Actor,
  ref: VersionRef,
  bytes: AsyncIterable<Uint8Array | string> | Iterable<Uint8Array | string>,
  options: ImportOptions,
): Promise<ImportResult> {
  const version = await authorisedVersion(db, actor, ref, "import");
  const folder = await mkdtemp(join(tmpdir(), "docket-import-"));
  try {
    // On disk first, so that a slow upload holds no transaction open.
    const path = join(folder, "upload");
    await pipeline(bytes, createWriteStream(path));
    return await db.$transaction((tx) => store(tx, actor, version, path, options), LONG_WORK);
  } catch (error) {
    if (error instanceof NothingToStore) return error.result;
    throw error;
  } finally {
    await rm(folder, { recursive: true });
  }
}
