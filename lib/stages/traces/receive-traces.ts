import type { Receipt } from "@/lib/contracts/events";
import type { PairBatch } from "@/lib/contracts/forks";
import type { Actor, IngestKey } from "@/lib/contracts/people";
import { storableExcerpt } from "@/lib/contracts/primitives";
import { Refusal, refuseIf } from "@/lib/contracts/refusal";
import { db, inBatches } from "@/lib/platform/database";
import { whyNotConnect } from "@/lib/rules/permissions";
import { runningLive } from "../lifecycle/live-runs";
import type { Span } from "./otlp";
import { flagKeyOf, readExposures } from "./read-exposures";
import { isRun, readRun } from "./read-run";

/** The use cases that store what spans hold. They are handed in, since a stage imports no other. */
export type Intake = {
  receiveEvents: (caller: Actor | IngestKey, events: unknown[]) => Promise<Receipt>;
  receivePairs: (caller: Actor | IngestKey, batch: PairBatch) => Promise<Receipt>;
};

/** OTLP writes a 64-bit count as text. */
export type TraceReceipt = { partialSuccess?: { rejectedSpans: string; errorMessage: string } };

type Row = { span: Span; row: object };
type Rejection = { span: Span; reason: string };

/** Within the limits of both routes. */
const BATCH_SIZE = 1000;
const MOST_REASONS = 5;

async function sendRows(rows: Row[], receive: (rows: object[]) => Promise<Receipt>): Promise<Rejection[]> {
  const rejections: Rejection[] = [];
  for (const batch of inBatches(rows, BATCH_SIZE)) {
    const { rejected } = await receive(batch.map(({ row }) => row)).catch((error: unknown) => {
      // Spans that name a wrong version must not sink the others. Overload and faults do, so that all are sent again.
      if (!(error instanceof Refusal)) throw error;
      return { rejected: batch.map((_row, index) => ({ index, reason: error.message })) };
    });
    rejections.push(...rejected.map(({ index, reason }) => ({ span: batch[index]!.span, reason })));
  }
  return rejections;
}

async function takeExposures(caller: Actor | IngestKey, spans: Span[], intake: Intake): Promise<Rejection[]> {
  const running = spans.some(({ events }) => events.some(flagKeyOf)) ? await runningLive(db) : [];
  const rows = spans.flatMap((span) => readExposures(span, running).map((row) => ({ span, row })));
  const rejections = await sendRows(rows, (events) => intake.receiveEvents(caller, events));
  return rejections.map(({ span, reason }) => ({
    span,
    reason: reason.replace(/^unit /, "feature_flag.context.id ").replace(/^version /, "feature_flag.version "),
  }));
}

async function takeRuns(caller: Actor | IngestKey, spans: Span[], intake: Intake): Promise<Rejection[]> {
  const unread: Rejection[] = [];
  const forks = new Map<string, { experiment: string; version: number; rows: Row[] }>();
  for (const span of spans.filter(isRun)) {
    const run = readRun(span);
    if (typeof run === "string") {
      unread.push({ span, reason: run });
      continue;
    }
    const { half, ...place } = run;
    const name = `${place.experiment} ${place.version}`;
    if (!forks.has(name)) forks.set(name, { ...place, rows: [] });
    forks.get(name)!.rows.push({ span, row: half });
  }

  const refused: Rejection[][] = [];
  for (const { rows, ...place } of forks.values())
    refused.push(await sendRows(rows, (pairs) => intake.receivePairs(caller, { ...place, pairs })));
  return [...unread, ...refused.flat().map(({ span, reason }) => ({ span, reason: inAttributeNames(reason) }))];
}

function inAttributeNames(reason: string): string {
  return reason
    .replace(/^id /, "docket.evaluation_id ")
    .replace(/^(unit|flow|stratum) /, "docket.$1 ")
    .replace(/^input /, "gen_ai.input.messages or docket.input ")
    .replace(/^(production|candidate)\.output /, "gen_ai.output.messages ");
}

/** Stores the exposures and shadow runs among `spans`, and nothing else of them. Sending them again is safe. */
export async function receiveTraces(caller: Actor | IngestKey, spans: Span[], intake: Intake): Promise<TraceReceipt> {
  refuseIf(whyNotConnect(caller));
  const rejections = [...(await takeExposures(caller, spans, intake)), ...(await takeRuns(caller, spans, intake))];
  if (rejections.length === 0) return {};

  const reasons = new Set(rejections.map(({ span, reason }) => `Span "${storableExcerpt(span.name, 100)}": ${reason}`));
  const more = reasons.size > MOST_REASONS ? [`And ${reasons.size - MOST_REASONS} more.`] : [];
  return {
    partialSuccess: {
      rejectedSpans: String(new Set(rejections.map(({ span }) => span)).size),
      errorMessage: [...[...reasons].slice(0, MOST_REASONS), ...more].join("\n"),
    },
  };
}
