import type { Connection, ConnectionChange } from "@/lib/contracts/judge";
import type { Actor } from "@/lib/contracts/people";
import { invalid, notFound, Refusal, refuseIf } from "@/lib/contracts/refusal";
import { audit } from "@/lib/platform/audit";
import { db } from "@/lib/platform/database";
import { encrypt } from "@/lib/platform/encryption";
import { queueJudging } from "@/lib/platform/jobs";
import { whyAddressRefused } from "@/lib/platform/outbound";
import { settings } from "@/lib/platform/settings";
import { whyLacksRole } from "@/lib/rules/permissions";

/** Owners may look, since their definitions name these. Nobody gets a key back. */
export async function listConnections(actor: Actor): Promise<(Connection & { hasKey: boolean })[]> {
  refuseIf(whyLacksRole(actor, "admin", "owner"));
  const rows = await db.modelConnection.findMany({ orderBy: { key: "asc" } });
  return rows.map(({ encryptedKey, ...connection }) => ({
    ...(connection as Connection),
    hasKey: encryptedKey !== null,
  }));
}

export async function saveConnection(
  actor: Actor,
  { apiKey, ...connection }: ConnectionChange,
  now: Date = new Date(),
): Promise<void> {
  refuseIf(whyLacksRole(actor, "admin"));
  const { key, baseUrl } = connection;
  const whyRefused = whyAddressRefused(new URL(baseUrl).hostname, settings().DOCKET_PRIVATE_NETWORKS);
  if (whyRefused) throw new Refusal(invalid("private-address", whyRefused));

  await db.$transaction(async (tx) => {
    const stored = await tx.modelConnection.findUnique({ where: { key } });
    if (stored?.encryptedKey && stored.baseUrl !== baseUrl && !apiKey) {
      throw new Refusal(
        invalid("key-required", "A stored key is never sent to a new address. Enter the API key again."),
      );
    }
    const data = { ...connection, encryptedKey: apiKey && encrypt(apiKey, baseUrl) };
    await tx.modelConnection.upsert({ where: { key }, create: data, update: data });

    // A judge that is paused on a wrong key or address need not sit out its wait.
    const where = { finishedAt: null, judge: { path: ["connection"], equals: key } };
    for (const { id } of await tx.judgeRun.updateManyAndReturn({ where, data: { resumeAt: now, setbacks: 0 } }))
      await queueJudging(tx, id);
    await audit(tx, actor, { type: "connection.saved", ...connection, keyChanged: apiKey !== undefined });
  });
}

export async function removeConnection(actor: Actor, key: string): Promise<void> {
  refuseIf(whyLacksRole(actor, "admin"));
  await db.$transaction(async (tx) => {
    const { count } = await tx.modelConnection.deleteMany({ where: { key } });
    if (count === 0) throw new Refusal(notFound("no-such-connection", `There is no model connection ${key}.`));
    await audit(tx, actor, { type: "connection.removed", key });
  });
}
