import { z } from "zod";
import { EventBatch, LiveEvent } from "./events";
import { LivePair, PairBatch, StopReport } from "./forks";
import { ImportOptions } from "./imports";
import { ConnectionChange, Trial } from "./judge";
import { MetricContract } from "./metric";
import { MonitorAddress, MonitorChange, MonitorSettings } from "./monitors";
import { Evaluation, EvaluationFailure, EvaluationRequest, Evaluations } from "./ofrep";
import * as answers from "./openapi-answers";
import { Access, Invitation, Joining, NewToken, PasswordChange, Policy } from "./people";
import { Ordinal, Page } from "./primitives";
import { Approval, Comment, Decision, Draft, ExperimentFilter, Reading } from "./requests";
import { DecisionFilter, NewShareLink } from "./results";
import { Claim, Verdict } from "./review";
import { Triage } from "./triage";

/** A batch parses its rows one by one, so its own schema says only how many there may be. */
function listing(rows: z.ZodArray, row: z.ZodType): z.ZodArray {
  return rows.clone({ ...rows.def, element: row });
}

export const SCHEMAS = {
  ...answers,
  ...{ Access, Invitation, Joining, NewToken, PasswordChange, Policy, ConnectionChange, MetricContract },
  ...{ Approval, Comment, Decision, Draft, Reading, NewShareLink, Claim, Verdict, Triage, Trial, StopReport },
  ...{ Evaluation, Evaluations, EvaluationFailure, EvaluationRequest, MonitorChange, MonitorSettings },
  EventBatch: EventBatch.extend({ events: listing(EventBatch.shape.events, LiveEvent) }),
  PairBatch: PairBatch.extend({ pairs: listing(PairBatch.shape.pairs, LivePair) }),
};

/** JSON in one of the schemas, or else media types whose content the document does not describe. */
export type Content = keyof typeof SCHEMAS | string[];

export type Operation = {
  id: string;
  summary: string;
  /** By default, a person. */
  caller?: "anyone" | "application";
  query?: z.ZodObject;
  body?: Content;
  /** By default, a JSON object. */
  answer?: Content;
  /** By default, a problem document. */
  failure?: Content;
  hasEtag?: true;
};

const query = z.object({
  version: Ordinal.optional().describe("By default, the one that the request applies to, or else the newest."),
});
const OTLP = ["application/x-protobuf", "application/json"];

const ofrep = { caller: "application", body: "EvaluationRequest", failure: "EvaluationFailure" } as const;
const change = { query, answer: "VersionSummary" } as const;

/** By tag, and then by method and path. A path without a leading slash is under /api/v1. */
export const OPERATIONS: Record<string, Record<string, Operation>> = {
  Applications: {
    "GET assignment": {
      id: "readAssignment",
      summary: "What is running, to assign and sample from",
      caller: "application",
      query: z.object({
        wait: z.number().min(0).max(60).default(0).describe("Seconds to wait for a change from If-None-Match."),
      }),
      answer: "Configuration",
      hasEtag: true,
    },
    "POST events": {
      id: "sendEvents",
      summary: "Store exposures and outcomes",
      caller: "application",
      body: "EventBatch",
      answer: "Receipt",
    },
    "POST pairs": {
      id: "sendPairs",
      summary: "Store a live shadow's pairs, or halves of them",
      caller: "application",
      body: "PairBatch",
      answer: "Receipt",
    },
    "POST stops": {
      id: "reportStop",
      summary: "Stop a live shadow for safety",
      caller: "application",
      body: "StopReport",
    },
    "POST traces": {
      id: "exportTraces",
      summary: "Store the exposures and shadow runs in OTLP traces",
      caller: "application",
      body: OTLP,
      answer: OTLP,
      failure: OTLP,
    },
    "POST /ofrep/v1/evaluate/flags": {
      id: "evaluateFlags",
      summary: "Assign a unit in every running test, by OFREP",
      ...ofrep,
      answer: "Evaluations",
      hasEtag: true,
    },
    "POST /ofrep/v1/evaluate/flags/{key}": {
      id: "evaluateFlag",
      summary: "Assign a unit in one test, by OFREP",
      ...ofrep,
      answer: "Evaluation",
    },
  },
  Experiments: {
    "GET experiments": { id: "listExperiments", summary: "List experiments", query: ExperimentFilter },
    "POST experiments": {
      id: "saveDraft",
      summary: "Save a definition as a draft",
      body: "Draft",
      answer: "VersionSummary",
    },
    "POST preview": { id: "previewDraft", summary: "Check and size a definition without saving it", body: "Draft" },
    "GET experiments/{key}": {
      id: "readVersion",
      summary: "A version, with its definition and progress",
      query,
      answer: "VersionSummary",
    },
    "GET experiments/{key}/changes": {
      id: "compareVersion",
      summary: "What changed since the last reading or version",
      query,
    },
    "POST experiments/{key}/changes": {
      id: "noteReading",
      summary: "Note which revision you have read",
      query,
      body: "Reading",
    },
    "POST experiments/{key}/submit": { id: "submitVersion", summary: "Ask for approval", ...change },
    "POST experiments/{key}/withdraw": { id: "withdrawVersion", summary: "Take a submission back", ...change },
    "POST experiments/{key}/approve": {
      id: "approveVersion",
      summary: "Approve the definition with this digest",
      body: "Approval",
      ...change,
    },
    "POST experiments/{key}/request-changes": {
      id: "requestChanges",
      summary: "Send a submission back",
      body: "Comment",
      ...change,
    },
    "POST experiments/{key}/comment": { id: "commentOnVersion", summary: "Add a comment", body: "Comment", ...change },
    "POST experiments/{key}/reveal": {
      id: "revealConfigurations",
      summary: "See the configurations, and give up reviewing",
      ...change,
    },
    "POST experiments/{key}/launch": { id: "launchVersion", summary: "Launch an approved version", ...change },
    "POST experiments/{key}/stop": { id: "stopVersion", summary: "End collection", ...change },
    "POST experiments/{key}/kill": {
      id: "killVersion",
      summary: "Send everyone back to production at once",
      ...change,
    },
    "POST experiments/{key}/close-review": { id: "closeReview", summary: "End the blind review", ...change },
    "POST experiments/{key}/skip-wait": {
      id: "skipWait",
      summary: "Go on without the rest of the judging or triage",
      ...change,
    },
    "POST experiments/{key}/unblind": { id: "unblind", summary: "Step out of the experiment's reviews", ...change },
    "POST experiments/{key}/archive": { id: "archiveVersion", summary: "Archive a version", ...change },
    "POST experiments/{key}/imports": {
      id: "importFile",
      summary: "Import a CSV, TSV, JSON Lines or JSON file",
      query: ImportOptions.extend(query.shape),
      body: ["application/octet-stream"],
      answer: "ImportResult",
    },
    "DELETE experiments/{key}/imports/{id}": { id: "withdrawImport", summary: "Withdraw an imported file", ...change },
  },
  Review: {
    "GET review/queues": { id: "listQueues", summary: "The queues that are open to you" },
    "POST review/claim": { id: "claimItems", summary: "Claim blinded pairs", body: "Claim", answer: "Claimed" },
    "POST review/verdicts": { id: "storeVerdict", summary: "Give a verdict on a claimed pair", body: "Verdict" },
    "GET experiments/{key}/failures": {
      id: "listFailures",
      summary: "The candidate's critical failures",
      query: query.extend({ page: Page }),
    },
    "POST experiments/{key}/failures": {
      id: "triageFailures",
      summary: "Confirm or dismiss critical failures",
      query,
      body: "Triage",
    },
    "GET judges": { id: "listJudges", summary: "List judges" },
    "GET judges/{digest}": { id: "readJudge", summary: "A judge's agreement with people" },
    "POST trials": { id: "startTrial", summary: "Try a judge on labelled pairs", body: "Trial" },
  },
  Results: {
    "GET experiments/{key}/record": {
      id: "readNewestRecord",
      summary: "The newest record",
      query,
      answer: "SealedRecord",
    },
    "GET experiments/{key}/pairs": {
      id: "exportPairs",
      summary: "A sealed shadow's pairs",
      query,
      answer: ["application/jsonl"],
    },
    "POST experiments/{key}/decide": { id: "recordDecision", summary: "Decide on a record", body: "Decision" },
    "GET decisions": { id: "listDecisions", summary: "List decisions", query: DecisionFilter },
    "GET records/{digest}": { id: "readRecord", summary: "A record", answer: "SealedRecord" },
    "GET records/{digest}/findings": {
      id: "exportFindings",
      summary: "A record's findings as a table",
      answer: ["text/csv"],
    },
    "GET records/{digest}/share-links": { id: "listShareLinks", summary: "A record's share links" },
    "POST records/{digest}/share-links": {
      id: "createShareLink",
      summary: "Make a link that needs no sign-in",
      body: "NewShareLink",
    },
    "DELETE records/{digest}/share-links/{id}": { id: "revokeShareLink", summary: "Revoke a share link" },
  },
  Metrics: {
    "GET metrics": { id: "listMetrics", summary: "The catalogue" },
    "POST metrics": { id: "addMetric", summary: "Add a metric", body: "MetricContract" },
    "PUT metrics/{key}": { id: "changeMetric", summary: "Change a metric", body: "MetricContract" },
    "DELETE metrics/{key}": { id: "removeMetric", summary: "Remove a metric" },
  },
  Monitors: {
    "GET monitors": { id: "listMonitors", summary: "List monitors" },
    "POST monitors": { id: "addMonitor", summary: "Monitor a metric on production traffic", body: "MonitorSettings" },
    "GET monitors/{key}": {
      id: "readMonitor",
      summary: "A monitor's values and alerts",
      query: MonitorAddress.omit({ key: true }),
    },
    "PUT monitors/{key}": { id: "changeMonitor", summary: "Change a monitor", body: "MonitorChange" },
    "DELETE monitors/{key}": { id: "removeMonitor", summary: "Remove a monitor" },
  },
  Accounts: {
    "GET me": { id: "identify", summary: "Whom the token identifies", caller: "application", answer: "Caller" },
    "POST join": { id: "redeemLink", summary: "Set a password from a link", caller: "anyone", body: "Joining" },
    "PUT password": { id: "changePassword", summary: "Change your password", body: "PasswordChange" },
    "POST tokens": { id: "createToken", summary: "Make a personal token", body: "NewToken", answer: "IssuedToken" },
    "DELETE tokens/{id}": { id: "revokeToken", summary: "Revoke a personal token" },
    "GET /api/auth/{step}": {
      id: "readSignInStep",
      summary: "The browser's sign-in, by NextAuth.js",
      caller: "anyone",
      answer: ["*/*"],
      failure: ["*/*"],
    },
    "POST /api/auth/{step}": {
      id: "takeSignInStep",
      summary: "The browser's sign-in, by NextAuth.js",
      caller: "anyone",
      body: ["application/x-www-form-urlencoded"],
      answer: ["*/*"],
      failure: ["*/*"],
    },
  },
  Administration: {
    "GET people": { id: "listPeople", summary: "List people" },
    "POST people": { id: "addPerson", summary: "Invite a person", body: "Invitation" },
    "PUT people/{id}": { id: "changeAccess", summary: "Change a person's roles, or deactivate them", body: "Access" },
    "POST people/{id}/link": { id: "issuePasswordLink", summary: "Make a link that sets a person's password" },
    "POST ingest-keys": {
      id: "createIngestKey",
      summary: "Make an application's key",
      body: "NewToken",
      answer: "IssuedToken",
    },
    "DELETE ingest-keys/{id}": { id: "revokeIngestKey", summary: "Revoke an application's key" },
    "GET connections": { id: "listConnections", summary: "List model connections" },
    "POST connections": { id: "saveConnection", summary: "Add or change a model connection", body: "ConnectionChange" },
    "DELETE connections/{key}": { id: "removeConnection", summary: "Remove a model connection" },
    "PUT policy": { id: "changePolicy", summary: "Change the rules of approval", body: "Policy" },
    "GET audit": { id: "exportAudit", summary: "The audit log", answer: ["application/jsonl"] },
  },
  Server: {
    "GET /api/health": {
      id: "checkHealth",
      summary: "Whether Docket is ready",
      caller: "anyone",
      failure: ["application/json"],
    },
    "GET schema": { id: "readDefinitionSchema", summary: "The JSON Schema of a definition", caller: "anyone" },
    "GET openapi.json": { id: "readOpenApi", summary: "This document", caller: "anyone" },
    "GET signing-key": {
      id: "readSigningKey",
      summary: "The public key that verifies records",
      caller: "anyone",
      answer: ["application/x-pem-file"],
    },
  },
};
