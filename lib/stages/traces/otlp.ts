import protobuf, { type Long } from "protobufjs";
import { invalid, Refusal, tooLarge } from "@/lib/contracts/refusal";
import type { Json } from "@/lib/contracts/review";
import { isObject, parseJson } from "@/lib/rules/json";

/** The limit that the protocol recommends. */
export const MOST_TRACE_BYTES = 20 * 2 ** 20;
const MOST_SPANS = 50_000;
const MOST_FIELDS = 2_000_000;

/** The fields of OTLP that Docket reads or writes, under the protocol's numbers. Any other is skipped. */
const { root } = protobuf.parse(`
  edition = "2023";
  option features.field_presence = IMPLICIT;
  // A client that cuts a long attribute in the middle of a character must not lose its whole batch.
  option features.utf8_validation = NONE;

  message Request { repeated ResourceSpans resourceSpans = 1; }
  message ResourceSpans { repeated ScopeSpans scopeSpans = 2; }
  message ScopeSpans { repeated Span spans = 2; }
  message Span {
    string name = 5; fixed64 startTimeUnixNano = 7; fixed64 endTimeUnixNano = 8;
    repeated Entry attributes = 9; repeated Event events = 11; Status status = 15;
  }
  message Event { fixed64 timeUnixNano = 1; string name = 2; repeated Entry attributes = 3; }
  message Status { string message = 2; int32 code = 3; }
  message Entry { string key = 1; Value value = 2; }
  message Value {
    oneof kind {
      string stringValue = 1; bool boolValue = 2; int64 intValue = 3; double doubleValue = 4;
      List arrayValue = 5; Entries kvlistValue = 6;
    }
  }
  message List { repeated Value values = 1; }
  message Entries { repeated Entry values = 1; }

  message Response { PartialSuccess partialSuccess = 1; }
  message PartialSuccess { int64 rejectedSpans = 1; string errorMessage = 2; }
  message Failure { string message = 2; }
`);
const STATUS_ERROR = 2;

type Entry = { key: string; value: Value | null };
type Value =
  | { kind: "stringValue"; stringValue: string }
  | { kind: "boolValue"; boolValue: boolean }
  | { kind: "intValue"; intValue: Long }
  | { kind: "doubleValue"; doubleValue: number }
  | { kind: "arrayValue"; arrayValue: { values: Value[] } }
  | { kind: "kvlistValue"; kvlistValue: { values: Entry[] } };
type WireSpan = {
  name: string;
  startTimeUnixNano: Long;
  endTimeUnixNano: Long;
  attributes: Entry[];
  events: { timeUnixNano: Long; name: string; attributes: Entry[] }[];
  status: { message: string; code: number } | null;
};
type WireRequest = { resourceSpans: { scopeSpans: { spans: WireSpan[] }[] }[] };

export type Attributes = Record<string, Json>;
/** A time is undefined where the sender left it out. */
export type SpanEvent = { name: string; time?: string; attributes: Attributes };
export type Span = SpanEvent & { durationMs?: number; error?: string; events: SpanEvent[] };

function bigIntOf({ low, high }: Long): bigint {
  return (BigInt(high) << 32n) + BigInt(low >>> 0);
}

function jsonOf(value: Value | null): Json {
  switch (value?.kind) {
    case "stringValue":
      return value.stringValue;
    case "boolValue":
      return value.boolValue;
    case "intValue": {
      // An id must not be rounded into its neighbour.
      const integer = bigIntOf(value.intValue);
      return Number.isSafeInteger(Number(integer)) ? Number(integer) : String(integer);
    }
    case "doubleValue":
      return value.doubleValue;
    case "arrayValue":
      return value.arrayValue.values.map(jsonOf);
    case "kvlistValue":
      return Object.fromEntries(value.kvlistValue.values.map((entry) => [entry.key, jsonOf(entry.value)]));
    default:
      return null;
  }
}

function eventOf(name: string, nanoseconds: bigint, entries: Entry[]): SpanEvent {
  const attributes = entries.map(({ key, value }) => [key, jsonOf(value)] as const);
  return {
    name,
    time: nanoseconds > 0 ? new Date(Number(nanoseconds / 1_000_000n)).toISOString() : undefined,
    attributes: Object.fromEntries(attributes.filter(([, value]) => value !== null)),
  };
}

function spanOf({ name, startTimeUnixNano, endTimeUnixNano, attributes, events, status }: WireSpan): Span {
  const [start, end] = [bigIntOf(startTimeUnixNano), bigIntOf(endTimeUnixNano)];
  return {
    ...eventOf(name, start, attributes),
    durationMs: start > 0 && end >= start ? Number(end - start) / 1e6 : undefined,
    error: status?.code === STATUS_ERROR ? status.message : undefined,
    events: events.map((event) => eventOf(event.name, bigIntOf(event.timeUnixNano), event.attributes)),
  };
}

export type Encoding = "application/json" | "application/x-protobuf";

export function encodingOf(contentType: string | null): Encoding | undefined {
  const type = contentType?.split(";")[0]!.trim().toLowerCase();
  return type === "application/json" || type === "application/x-protobuf" ? type : undefined;
}

/** Two bytes make an empty span, so a small body could otherwise fill the heap. */
class BoundedReader extends protobuf.BufferReader {
  private fields = 0;

  override tag(): number {
    if (++this.fields > MOST_FIELDS) throw tooMuch(`${MOST_FIELDS} fields`);
    return super.tag();
  }
}

function tooMuch(limit: string): Refusal {
  return new Refusal(tooLarge("too-large", `The body is over the limit of ${limit}. Export smaller batches.`));
}

function decode(body: Buffer, encoding: Encoding): WireRequest {
  const type = root.lookupType("Request");
  try {
    if (encoding === "application/x-protobuf") return type.decode(new BoundedReader(body)) as unknown as WireRequest;
    const json = parseJson(body.toString() || "{}");
    if (!isObject(json)) throw new Error("it is not an object");
    return type.fromObject(json) as unknown as WireRequest;
  } catch (error) {
    if (error instanceof Refusal) throw error;
    throw new Refusal(
      invalid("malformed-otlp", `The body is not OTLP traces in ${encoding}: ${(error as Error).message}`),
    );
  }
}

export function decodeSpans(body: Buffer, encoding: Encoding): Span[] {
  const spans = decode(body, encoding).resourceSpans.flatMap(({ scopeSpans }) =>
    scopeSpans.flatMap((scope) => scope.spans),
  );
  if (spans.length > MOST_SPANS) throw tooMuch(`${MOST_SPANS} spans`);
  return spans.map(spanOf);
}

export function encodeAnswer(type: "Response" | "Failure", answer: object, encoding: Encoding): BodyInit {
  if (encoding === "application/json") return JSON.stringify(answer);
  const message = root.lookupType(type);
  return new Uint8Array(message.encode(message.fromObject(answer)).finish());
}
