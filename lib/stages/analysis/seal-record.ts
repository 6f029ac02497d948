import { RecordBody } from "@/lib/contracts/record";
import { audit } from "@/lib/platform/audit";
import { db, LONG_WORK, takeLock } from "@/lib/platform/database";
import { seal } from "@/lib/platform/seal";
import { settings } from "@/lib/platform/settings";
import { moveVersion } from "../lifecycle/change-version";
import { lockExperiment, versionById } from "../lifecycle/find-version";
import { analyseAb } from "./analyse-ab";
import { analyseShadow } from "./analyse-shadow";
import { provenanceOf } from "./provenance";
import { waitOf } from "../lifecycle/waits";

/** Analyses a stopped version that waits for nothing. It does so once, however many workers try. */
export function sealRecord(versionId: string, now: Date = new Date()): Promise<void> {
  return db.$transaction(async (tx) => {
    await takeLock(tx, `advance:${versionId}`);
    const version = await versionById(tx, versionId);
    if (version.state !== "stopped" || (await waitOf(tx, version, now))) return;
    const queue = await tx.reviewQueue.findUnique({ where: { versionId } });

    await tx.$executeRaw`SET LOCAL work_mem = '64MB'`;
    const { definition } = version;
    const cutoff = queue?.closedAt ?? version.stoppedAt!;
    const analysis =
      definition.kind === "ab"
        ? await analyseAb(tx, versionId, definition, cutoff)
        : await analyseShadow(tx, versionId, definition, cutoff);
    // Parsing refuses NaN and stray fields, which could never be put right once sealed.
    const body = RecordBody.parse({ ...(await provenanceOf(tx, version, now)), ...analysis });

    await lockExperiment(tx, version.key);
    if ((await versionById(tx, versionId)).state !== "stopped") return;
    await takeLock(tx, "records");
    const previous = await tx.record.findFirst({ orderBy: { id: "desc" }, select: { digest: true } });
    const record = seal(body, previous?.digest ?? null, settings().DOCKET_SIGNING_KEY);

    const { digest } = record.seal;
    const { action, summary } = record.recommendation;
    const document = JSON.stringify(record);
    await tx.record.create({
      data: { versionId, look: record.look.number, digest, document, action, summary, sealedAt: now },
    });
    await moveVersion(tx, version, "analyzed");
    await audit(tx, null, { type: "record.sealed", version, digest, previous: record.seal.previous, action });
  }, LONG_WORK);
}
