import type { Actor } from "@/lib/contracts/people";
import { invalid, Refusal } from "@/lib/contracts/refusal";
import type { Version, VersionRef } from "@/lib/contracts/version";
import { audit } from "@/lib/platform/audit";
import { checkPlan } from "@/lib/rules/plan-checks/check-plan";
import { actOnVersion, moveVersion } from "../lifecycle/change-version";

export function submitVersion(actor: Actor, ref: VersionRef): Promise<Version> {
  return actOnVersion(actor, ref, "submit", async (tx, version) => {
    const { errors } = checkPlan(version.definition);
    if (errors.length > 0) {
      throw new Refusal(invalid("unsound-plan", errors.map(({ message }) => message).join("\n")), errors);
    }

    const { solo, approvalsRequired } = await tx.workspace.findFirstOrThrow();
    const policy = { solo, approvalsRequired: solo ? 1 : approvalsRequired };
    const submitted = await moveVersion(tx, version, "in_review", { ...policy, round: version.round + 1 });
    await audit(tx, actor, { type: "version.submitted", version, digest: version.digest, ...policy });
    return submitted;
  });
}
