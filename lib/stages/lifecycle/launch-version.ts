import type { Actor } from "@/lib/contracts/people";
import { conflict, type Reason, refuseIf } from "@/lib/contracts/refusal";
import type { Version, VersionRef } from "@/lib/contracts/version";
import { audit } from "@/lib/platform/audit";
import type { Transaction } from "@/lib/platform/database";
import { actOnVersion, moveVersion } from "./change-version";
import { newestVersion } from "./find-version";
import { whyNobodyToReview } from "./reviewers";
import { whyCannotCall } from "./judging";

export async function whyNotReadyToLaunch(tx: Transaction, version: Version): Promise<Reason | null> {
  if (version.definition.traffic !== "imported") {
    return conflict(
      "live-traffic",
      "This release cannot collect live traffic. Set traffic: imported, and import the data from files.",
    );
  }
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
    refuseIf(await whyNotReadyToLaunch(tx, version));
    const launched = await moveVersion(tx, version, "running", { launchedAt: now });
    await audit(tx, actor, { type: "version.launched", version, digest: version.digest });
    return launched;
  });
}
