import type { PairContent, RunStatus } from "@/lib/contracts/imports";
import type { PairTexts } from "@/lib/contracts/pairs";
import { answerOf } from "./answers";
import { unionOfEvidence } from "./blinding/blind-pair";

export type StoredTexts = { content: string; productionStatus: RunStatus; candidateStatus: RunStatus };

const NO_RUN = { output: "", toolCalls: [], evidence: [] };

/** Retention leaves an empty text where the content was. */
export function contentOf(json: string): PairContent {
  return json ? (JSON.parse(json) as PairContent) : { input: "", evidence: [], production: NO_RUN, candidate: NO_RUN };
}

/** A stored pair as a reviewer would see it, but with its sides named and nothing masked. */
export function textsOf({ content: json, productionStatus, candidateStatus }: StoredTexts): PairTexts {
  const content = contentOf(json);
  return {
    erased: !json,
    input: content.input,
    evidence: unionOfEvidence(content),
    production: { ...answerOf(content.production), status: productionStatus },
    candidate: { ...answerOf(content.candidate), status: candidateStatus },
  };
}
