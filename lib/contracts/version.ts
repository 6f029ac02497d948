import type { AuditType } from "./audit";
import type { Definition, PlanIssue } from "./definition";
import type { ForkView } from "./forks";
import type { LiveView } from "./health";
import type { Action } from "./record-parts";
import type { Reason } from "./refusal";
import type { FailureCounts } from "./triage";
import type { JudgingProgress } from "./judge";

export type VersionState = "draft" | "in_review" | "approved" | "running" | "stopped" | "analyzed" | "archived";

/** What the rules need to know about a version. */
export type Version = {
  id: string;
  key: string;
  number: number;
  state: VersionState;
  definition: Definition;
  source: string;
  digest: string;
  /** Changes with every save, so that a stale editor is noticed. */
  revision: number;
  /** Counts submissions. An approval belongs to one of them and lapses with it. */
  round: number;
  ownerId: string;
  editorIds: string[];
  /** Those who approved this round. */
  approverIds: string[];
  /** Those who may not review: they edited, approved, imported for or read some version of this experiment. */
  insiderIds: string[];
  /** Whether any version of this experiment has yet to finish a blind review. */
  reviewIsAhead: boolean;
  /** Whether the second-person rules are lifted. Frozen at submission. */
  solo: boolean;
  /** Frozen at submission. */
  approvalsRequired: number;
  updatedAt: Date;
  launchedAt: Date | null;
  stoppedAt: Date | null;
  killed: boolean;
  triageSkipped: boolean;
};

/** An experiment's key, and a version's number where the caller names one. */
export type VersionRef = { key: string; number?: number };

export const STATE_NAMES: Record<VersionState, string> = {
  draft: "Draft",
  in_review: "In review",
  approved: "Approved",
  running: "Running",
  stopped: "Stopped",
  analyzed: "Analyzed",
  archived: "Archived",
};

/** The answer to every request that changes a version. */
export type VersionSummary = {
  experiment: string;
  version: number;
  state: VersionState;
  digest: string;
  revision: number;
  errors: PlanIssue[];
  warnings: PlanIssue[];
};

export type VersionAction =
  | "submit"
  | "withdraw"
  | "approve"
  | "requestChanges"
  | "comment"
  | "reveal"
  | "launch"
  | "import"
  | "stop"
  | "kill"
  | "closeReview"
  | "skipWait"
  | "unblind"
  | "archive";

export type Wait = "halves" | "judges" | "review" | "triage";

export type VersionView = VersionSummary & {
  definition: Definition;
  /** Null, and the definition's configurations empty, for someone who may yet review this version. */
  source: string | null;
  versions: { number: number; state: VersionState; launched: boolean }[];
  owner: string;
  approvers: string[];
  approvalsRequired: number;
  solo: boolean;
  imports: { id: number; file: string; kind: string; rows: number; by: string; at: string; withdrawn: boolean }[];
  review: {
    status: "preparing" | "open" | "closed";
    pairs: number;
    reviewed: number;
    settled: number;
    deadline: string;
  } | null;
  /** The judges that Docket runs, once the version has stopped. */
  judging: (JudgingProgress & { key: string })[];
  /** The candidate's critical failures. Null when there are none, and for someone who may yet review. */
  failures: FailureCounts | null;
  /** What stands between a stopped version and its record. */
  waitsFor: Wait | null;
  live: LiveView | null;
  fork: ForkView | null;
  /** The final record. */
  record: { digest: string; action: Action; summary: string } | null;
  interimRecords: { look: number; digest: string; sealedAt: string }[];
  timeline: { number: number; at: string; by: string; type: AuditType; did: string; comment: string | null }[];
  whyNot: Record<VersionAction, Reason | null>;
};

/** A version in a list. */
export type VersionLine = {
  experiment: string;
  version: number;
  title: string;
  kind: Definition["kind"];
  state: VersionState;
  updatedAt: string;
  record: { digest: string; action: Action; summary: string } | null;
  decision: { action: Action; override: boolean } | null;
};

export function isEditable(state: VersionState): boolean {
  return state === "draft" || state === "in_review" || state === "approved";
}

/** `overwrote` names the person whose edit this save replaced without having started from it. */
export type Saved = VersionSummary & { overwrote: string | null };

/** `before` or `after` is null for a field that was added or removed. `words` is there for prose. */
export type FieldChange = {
  path: string[];
  before: string | null;
  after: string | null;
  words: { text: string; change: "same" | "added" | "removed" }[] | null;
};

export type Comparison = { against: "reading" | "version"; label: string; changes: FieldChange[] };

/** What the editor opens with. `existing` is null for an experiment that has not been saved yet. */
export type DraftStart = {
  source: string;
  /** Only a plain draft saves by itself: elsewhere a save voids approvals or makes a version. */
  existing: { key: string; revision: number; autosave: boolean } | null;
  notice: string | null;
};
