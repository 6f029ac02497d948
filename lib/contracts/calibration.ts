import type { Judge, JudgingProgress, ModelJudge } from "./judge";
import type { Agreement, JudgeReport, ShadowAnalysis } from "./shadow-record";

/** What one sealed record says of a judge. */
export type Calibration = Pick<ShadowAnalysis, "reviewerAlpha" | "reviewerAgreement" | "reviewerPosition"> & {
  record: string;
  title: string;
  experiment: string;
  version: number;
  sealedAt: string;
  report: JudgeReport;
};

export type JudgeLine = {
  digest: string;
  judge: Judge;
  latest: Calibration;
  /** As of today, which may be long after the latest record. */
  current: boolean;
  why: string;
};

export type TrialScores = Record<"trial" | "baseline", Agreement>;
export type TrialView = JudgingProgress & { id: number; judge: ModelJudge; scores: TrialScores | null };

export type JudgeProfile = JudgeLine & {
  rubric: string;
  /** Newest first. */
  history: Calibration[];
  /** Judges of the same name with another model, prompt, rubric or settings. */
  namesakes: string[];
  trials: TrialView[];
};
