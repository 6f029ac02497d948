import type { PlanIssue } from "@/lib/contracts/definition";
import type { Actor } from "@/lib/contracts/people";
import { conflict, type Reason, refuseIf } from "@/lib/contracts/refusal";
import type { Approval } from "@/lib/contracts/requests";
import type { Version, VersionRef } from "@/lib/contracts/version";
import { audit } from "@/lib/platform/audit";
import { checkPlan } from "@/lib/rules/plan-checks/check-plan";
import { actOnVersion, moveVersion } from "../lifecycle/change-version";
import { markInsider } from "../lifecycle/reviewers";

function whyUninformed(version: Version, warnings: PlanIssue[], { digest, acknowledge }: Approval): Reason | null {
  // An edit made while the approver was reading must not inherit the approval.
  if (version.digest !== digest) {
    return conflict("changed-since-read", "This is not the digest that awaits approval. Read the version again.");
  }
  if (warnings.length === 0 || acknowledge) return null;
  const list = warnings.map(({ message }) => `\n- ${message}`).join("");
  return conflict("warnings-unacknowledged", `Acknowledge the plan's warnings (--acknowledge) to approve it:${list}`);
}

export function approveVersion(actor: Actor, ref: VersionRef, approval: Approval): Promise<Version> {
  return actOnVersion(actor, ref, "approve", async (tx, version) => {
    const { warnings } = checkPlan(version.definition);
    refuseIf(whyUninformed(version, warnings, approval));

    const { id: versionId, round, digest } = version;
    const acknowledged = warnings.map(({ code }) => code);
    await tx.approval.create({ data: { versionId, round, digest, userId: actor.id, acknowledged } });
    const state = version.approverIds.length + 1 >= version.approvalsRequired ? "approved" : "in_review";
    const approved = await moveVersion(tx, await markInsider(tx, version, actor), state);
    await audit(tx, actor, { type: "version.approved", version, digest, acknowledged });
    return approved;
  });
}
