import { z } from "zod";
import { Digest, Page, text, Timestamp } from "./primitives";

export const AUDIT_PHRASES = {
  "version.drafted": "drafted the version",
  "version.edited": "edited the definition",
  "version.submitted": "submitted it for approval",
  "version.withdrawn": "withdrew it from approval",
  "version.changes_requested": "requested changes",
  "version.commented": "commented",
  "version.approved": "approved it",
  "version.revealed": "read the configurations and stepped out of the review",
  "version.launched": "launched it",
  "version.stopped": "stopped it",
  "version.killed": "used the kill switch",
  "version.archived": "archived it",
  "version.aborted": "stopped it, because an abort rule fired",
  "ramp.advanced": "advanced the ramp",
  "import.added": "imported a file",
  "import.withdrawn": "withdrew an import",
  "review.opened": "drew the sample and opened the review",
  "review.closed": "closed the review",
  "record.sealed": "sealed the record",
  "decision.proposed": "proposed to ship against the recommendation",
  "decision.recorded": "recorded the decision",
  "fork.stopped": "stopped it for safety",
  "pairs.erased": "erased the text of its pairs",
  "monitor.saved": "saved a monitor",
  "monitor.removed": "removed a monitor",
  "monitor.alerted": "raised a monitor's alert",
  "monitor.recovered": "cleared a monitor's alert",
  "share.created": "created a share link",
  "share.revoked": "revoked a share link",
  "failures.triaged": "triaged critical failures",
  "pairs.read": "read unblinded pairs and stepped out of any review",
  "pairs.exported": "exported the unblinded pairs",
  "wait.skipped": "stopped waiting for a judge or for triage",
  "connection.saved": "saved a model connection",
  "connection.removed": "removed a model connection",
  "trial.started": "started a trial of a judge",
  "user.added": "added a person",
  "user.changed": "changed a person's access",
  "user.link_issued": "issued a password link",
  "user.password_set": "set their password",
  "token.created": "created a token",
  "token.revoked": "revoked a token",
  "metric.saved": "saved a catalogue metric",
  "metric.removed": "removed a catalogue metric",
  "user.sso_linked": "signed in through single sign-on for the first time",
  "workspace.changed": "changed the workspace policy",
} as const;

export type AuditType = keyof typeof AUDIT_PHRASES;

export const AuditEntry = z.strictObject({
  number: z.int().positive(),
  time: Timestamp,
  /** An email address, or null for Docket itself. */
  actor: z.string().nullable(),
  type: z.string(),
  versionId: z.uuid().nullable(),
  detail: z.record(z.string(), z.json()),
  previous: Digest.nullable(),
  digest: Digest,
});
export type AuditEntry = z.infer<typeof AuditEntry>;

export const AuditFilter = z.object({
  person: text(254).optional(),
  experiment: text(64).optional(),
  type: z.enum(Object.keys(AUDIT_PHRASES) as AuditType[]).optional(),
  page: Page,
});
export type AuditFilter = z.infer<typeof AuditFilter>;
