import { randomUUID } from "node:crypto";
import { demoEmail } from "@/lib/contracts/people";
import { db } from "@/lib/platform/database";
import { receivePairs } from "@/lib/stages/forks/receive-pairs";
import { demoCast, launchAs } from "./live-traffic";
import { Chance, simulatePairs } from "./simulate";

const PAIRS = 240;
const FORTNIGHT_MS = 14 * 86_400_000;

const DEFINITION = {
  key: "live-fork",
  kind: "shadow",
  title: "Next model on a fork of live traffic (simulated)",
  hypothesis: "People prefer the next model's answers on today's requests.",
  unit: "thread",
  operator: demoEmail("admin"),
  production: { config: { model: "support-large" } },
  candidate: { config: { model: "support-next" } },
  judges: [{ key: "simulated-judge", source: "imported" }],
  sampling: { rate: 0.05 },
  safety: {
    flows: { eligible: ["support"], excluded: ["payments"] },
    fields: ["input"],
    privacy: "Names and addresses are removed before a request is copied.",
    storage: "This Docket's database.",
    retention: "52w",
    quota: { daily: 500 },
    isolation: { credentials: true, network: true, queue: true, database: true, memory: true },
  },
  plan: { pairs: 1500 },
};

/** Leaves a live shadow part of the way through its collection. The demo's people must exist. */
export async function furnishLiveShadow(now: Date = new Date()): Promise<void> {
  if (await db.experiment.findUnique({ where: { key: DEFINITION.key } })) return;
  const version = await launchAs(await demoCast(), DEFINITION, new Date(now.getTime() - FORTNIGHT_MS));
  const { lines } = simulatePairs(new Chance(51), { production: [1, 2, 2], candidate: [1, 2, 3] }, PAIRS, now);
  const pairs = lines.map((line) => ({ ...(JSON.parse(line) as object), flow: "support", time: undefined }));
  const counts = { id: randomUUID(), ineligible: 310, unsampled: 19 * PAIRS, overQuota: 0, forked: PAIRS };
  await receivePairs(
    { ingestKey: "demo" },
    { experiment: version.key, version: version.number, pairs, counts },
    () => now,
  );
}
