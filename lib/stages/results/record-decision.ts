import type { Actor } from "@/lib/contracts/people";
import type { SealedRecord } from "@/lib/contracts/record";
import { conflict, Refusal, refuseIf } from "@/lib/contracts/refusal";
import type { Decision, DecisionOutcome } from "@/lib/contracts/requests";
import { audit } from "@/lib/platform/audit";
import { db } from "@/lib/platform/database";
import { weighDecision, whyNotDecide, whyVetoed } from "@/lib/rules/decisions";
import { lockExperiment } from "../lifecycle/find-version";
import { countFailures } from "../lifecycle/failures";
import { stopConditionOf } from "../lifecycle/forks";

export function recordDecision(actor: Actor, key: string, decision: Decision): Promise<DecisionOutcome> {
  return db.$transaction(async (tx) => {
    await lockExperiment(tx, key);
    const { digest, action, reason } = decision;
    const record = await tx.record.findFirst({
      where: { digest, version: { key } },
      include: { decisions: true, version: true },
    });
    refuseIf(whyNotDecide(actor, record?.decisions ?? []));
    if (!record) {
      throw new Refusal(
        conflict("unknown-record", `No record of ${key} has this digest. Use the record's seal.digest.`),
      );
    }

    if (action === "ship")
      refuseIf(whyVetoed(await countFailures(tx, record.versionId), await stopConditionOf(tx, record.versionId)));
    if (!record.final) {
      throw new Refusal(
        conflict("interim-record", `Look ${record.look} is an interim one. Decide on the final record.`),
      );
    }

    const outcome = {
      action,
      ...weighDecision(actor, decision, JSON.parse(record.document) as SealedRecord, record.decisions),
    };
    await tx.decision.create({ data: { recordId: record.id, userId: actor.id, reason, ...outcome } });
    const type = outcome.final ? "decision.recorded" : "decision.proposed";
    await audit(tx, actor, { type, version: record.version, digest, comment: reason, ...outcome });
    return outcome;
  });
}
