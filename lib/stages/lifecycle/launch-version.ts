import type { Actor } from "@/lib/contracts/people";
import { conflict, type Reason, refuseIf } from "@/lib/contracts/refusal";
import type { Version, VersionRef } from "@/lib/contracts/version";
import { audit } from "@/lib/platform/audit";
import { takeLock, type Transaction } from "@/lib/platform/database";
import { queueWatch } from "@/lib/platform/jobs";
import { clashInLayer } from "@/lib/rules/assignment";
import { isLaunchedFork } from "@/lib/rules/forks";
import { checkPlan } from "@/lib/rules/plan-checks/check-plan";
import { actOnVersion, moveVersion } from "./change-version";
import { newestVersion } from "./find-version";
import { openFork } from "./forks";
import { runningLive } from "./live-runs";
import { whyNobodyToReview } from "./reviewers";
import { whyCannotCall } from "./judging";

async function whyNotLive(tx: Transaction, { key, definition }: Version): Promise<Reason | null> {
  if (definition.traffic === "imported") return null;
  // A plan approved by an earlier release may promise something that cannot run.
  const [error] = checkPlan(definition).errors;
  if (error) return conflict("unsound-plan", error.message);
  if (definition.kind !== "ab") return null;

  const others = definition.layer ? await runningLive(tx, { key: { not: key } }) : [];
  const rival = others.find((other) => clashInLayer(definition, other.definition));
  if (!rival) return null;
  const fix = "Stop it, or take a free part of the layer, by the same unit.";
  return conflict("layer-taken", `${rival.key} is running in the same layer, and could get the same units. ${fix}`);
}

export async function whyNotReadyToLaunch(tx: Transaction, version: Version): Promise<Reason | null> {
  const notLive = await whyNotLive(tx, version);
  if (notLive) return notLive;
  const running = await newestVersion(tx, { key: version.key, state: "running" });
  if (running) return conflict("another-running", `Version ${running.number} is still running. Stop it first.`);
  const judges = version.definition.kind === "shadow" ? version.definition.judges : [];
  return (
    (await whyCannotCall(
      tx,
      judges.filter((judge) => judge.source !== "imported"),
    )) ?? whyNobodyToReview(tx, version)
  );
}

export function launchVersion(actor: Actor, ref: VersionRef, now: Date = new Date()): Promise<Version> {
  return actOnVersion(actor, ref, "launch", async (tx, version) => {
    const isLive = version.definition.traffic !== "imported";
    if (isLive) await takeLock(tx, "layers");
    refuseIf(await whyNotReadyToLaunch(tx, version));
    const liveRun = isLive ? { create: { stageSince: now } } : undefined;
    const launched = await moveVersion(tx, version, "running", { launchedAt: now, liveRun });
    if (isLaunchedFork(launched)) await openFork(tx, actor, launched);
    if (isLive) await queueWatch(tx, version.id);
    await audit(tx, actor, { type: "version.launched", version, digest: version.digest });
    return launched;
  });
}
