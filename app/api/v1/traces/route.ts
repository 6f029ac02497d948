import { applicationEndpoint } from "@/app/api/endpoint";
import { type Failure, protocolEndpoint } from "@/app/api/protocol-endpoint";
import { invalid, type Problem, Refusal } from "@/lib/contracts/refusal";
import { readBytes } from "@/lib/platform/http";
import { receivePairs } from "@/lib/stages/forks/receive-pairs";
import { receiveEvents } from "@/lib/stages/ingest/receive-events";
import { decodeSpans, encodeAnswer, encodingOf, MOST_TRACE_BYTES } from "@/lib/stages/traces/otlp";
import { receiveTraces } from "@/lib/stages/traces/receive-traces";

/** An exporter drops its spans on a 500 and retries a 503. Any fault may pass, and a retry stores nothing twice. */
const STATUS: Record<number, number> = { 422: 400, 500: 503 };

function asFailure({ status, code, detail }: Problem, request: Request): Failure {
  const contentType = encodingOf(request.headers.get("content-type")) ?? "application/json";
  const body = encodeAnswer("Failure", { message: detail }, contentType);
  return { status: code === "unknown-type" ? 415 : (STATUS[status] ?? status), contentType, body };
}

export const POST = protocolEndpoint(
  asFailure,
  applicationEndpoint(async (caller, { request }) => {
    const encoding = encodingOf(request.headers.get("content-type"));
    if (!encoding)
      throw new Refusal(invalid("unknown-type", "Set Content-Type to application/x-protobuf or application/json."));
    const spans = decodeSpans(await readBytes(request, MOST_TRACE_BYTES), encoding);
    const receipt = await receiveTraces(caller, spans, { receiveEvents, receivePairs });
    return new Response(encodeAnswer("Response", receipt, encoding), { headers: { "content-type": encoding } });
  }),
);
