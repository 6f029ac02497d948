import type { PairContent, RunStatus } from "@/lib/contracts/imports";
import type { PairTexts } from "@/lib/contracts/pairs";
import { answerOf } from "./answers";
import { unionOfEvidence } from "./blinding/blind-pair";

export type StoredTexts = { content: string; productionStatus: RunStatus; candidateStatus: RunStatus };

/** A stored pair as a reviewer would see it, but with its sides named and nothing masked. */
export function textsOf({ content: json, productionStatus, candidateStatus }: StoredTexts): PairTexts {
  const content = JSON.parse(json) as PairContent;
  return {
    input: content.input,
    evidence: unionOfEvidence(content),
    production: { ...answerOf(content.production), status: productionStatus },
    candidate: { ...answerOf(content.candidate), status: candidateStatus },
  };
}
