import type { MetricContract } from "@/lib/contracts/metric";
import type { Actor } from "@/lib/contracts/people";
import { conflict, notFound, Refusal, refuseIf } from "@/lib/contracts/refusal";
import { STOCK_METRICS } from "@/lib/contracts/stock-metrics";
import { audit } from "@/lib/platform/audit";
import { db } from "@/lib/platform/database";
import { whyLacksRole, whyNotRead } from "@/lib/rules/permissions";

export type CatalogueEntry = { contract: MetricContract; origin: "stock" | "changed" | "own" };

async function entries(): Promise<CatalogueEntry[]> {
  const byKey = new Map<string, CatalogueEntry>(
    STOCK_METRICS.map((contract) => [contract.key, { contract, origin: "stock" }]),
  );
  for (const { key, contract } of await db.catalogueMetric.findMany({ orderBy: { key: "asc" } })) {
    byKey.set(key, { contract: contract as MetricContract, origin: byKey.has(key) ? "changed" : "own" });
  }
  return [...byKey.values()];
}

export async function readCatalogue(): Promise<MetricContract[]> {
  return (await entries()).map(({ contract }) => contract);
}

export async function listCatalogue(actor: Actor): Promise<CatalogueEntry[]> {
  refuseIf(whyNotRead(actor));
  return entries();
}

/** Versions keep the copies that they made, so this changes no plan until its draft is saved again. */
export async function saveMetric(actor: Actor, contract: MetricContract, as: "new" | "changed"): Promise<void> {
  refuseIf(whyLacksRole(actor, "owner"));
  const { key } = contract;
  if (as === "new" && (await readCatalogue()).some((other) => other.key === key)) {
    throw new Refusal(
      conflict("key-taken", `The catalogue already has a metric ${key}. Edit that one, or choose another key.`),
    );
  }
  await db.$transaction(async (tx) => {
    await tx.catalogueMetric.upsert({ where: { key }, create: { key, contract }, update: { contract } });
    await audit(tx, actor, { type: "metric.saved", metric: key, contract });
  });
}

/** A stock metric returns to its stock form. */
export async function removeMetric(actor: Actor, key: string): Promise<void> {
  refuseIf(whyLacksRole(actor, "owner"));
  await db.$transaction(async (tx) => {
    const { count } = await tx.catalogueMetric.deleteMany({ where: { key } });
    if (count === 0) throw new Refusal(notFound("no-such-metric", `The workspace has no metric ${key} of its own.`));
    await audit(tx, actor, { type: "metric.removed", metric: key });
  });
}
