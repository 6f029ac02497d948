import { STATUS_CODES } from "node:http";
import { Readable } from "node:stream";
import { promisify } from "node:util";
import { gunzip } from "node:zlib";
import type { z } from "zod";
import { parseOrRefuse } from "@/lib/contracts/parse";
import { invalid, type Problem, type Reason, Refusal, tooLarge } from "@/lib/contracts/refusal";
import { Overloaded } from "./back-pressure";
import { log } from "./log";

const MAX_JSON_BYTES = 2 ** 20;

const STATUS: Record<Reason["kind"], number> = {
  invalid: 422,
  unauthenticated: 401,
  forbidden: 403,
  not_found: 404,
  conflict: 409,
  too_large: 413,
};

function problem(fields: Omit<Problem, "title">, headers?: Record<string, string>): Response {
  return Response.json(
    { title: STATUS_CODES[fields.status], ...fields },
    {
      status: fields.status,
      headers: { "content-type": "application/problem+json", ...headers },
    },
  );
}

/** The driver's and Prisma's ways of saying that PostgreSQL is down, restarting or out of connections. */
const DATABASE_IS_AWAY =
  /ECONNREFUSED|ECONNRESET|\bP(100[1278]|1017|2024|2037)\b|\b(57P0[123]|53300)\b|Can't reach database|Connection terminated|timeout exceeded when trying to connect/;

function isDatabaseAway(error: unknown): boolean {
  return error instanceof Error && DATABASE_IS_AWAY.test(`${(error as NodeJS.ErrnoException).code} ${error.message}`);
}

/** The one place where a thrown error becomes an answer. */
export function problemResponse(error: unknown): Response {
  if (error instanceof Refusal) {
    const { kind, code, message } = error.reason;
    const errors = error.errors.length > 0 ? error.errors : undefined;
    const challenge = kind === "unauthenticated" ? { "www-authenticate": "Bearer" } : undefined;
    return problem({ status: STATUS[kind], code, detail: message, errors }, challenge);
  }
  if (error instanceof Overloaded)
    return problem({ status: 429, code: "overloaded", detail: error.message }, { "retry-after": "1" });

  log.error({ err: error }, "A request failed");
  if (isDatabaseAway(error)) {
    const detail = "Docket cannot reach its database. Try again shortly.";
    return problem({ status: 503, code: "no-database", detail }, { "retry-after": "5" });
  }
  return problem({ status: 500, code: "internal", detail: "Docket failed. The server's log has the cause." });
}

function overLimit(maxBytes: number): Refusal {
  return new Refusal(tooLarge("too-large", `The body is over the limit of ${maxBytes / 2 ** 20} MiB.`));
}

/** Route handlers have no body limit of their own. */
export async function* readBody(request: Request, maxBytes: number): AsyncGenerator<Uint8Array> {
  if (Number(request.headers.get("content-length")) > maxBytes) throw overLimit(maxBytes);
  let bytes = 0;
  for await (const chunk of request.body ?? []) {
    bytes += chunk.length;
    if (bytes > maxBytes) throw overLimit(maxBytes);
    yield chunk;
  }
}

/** The limit holds for the inflated size too. */
export async function readBytes(request: Request, maxBytes: number): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  for await (const chunk of readBody(request, maxBytes)) chunks.push(chunk);
  const bytes = Buffer.concat(chunks);
  const encoding = request.headers.get("content-encoding")?.toLowerCase() ?? "identity";
  if (encoding === "identity") return bytes;
  if (encoding !== "gzip") throw new Refusal(invalid("unknown-encoding", "Send the body as it is, or with gzip."));
  return promisify(gunzip)(bytes, { maxOutputLength: maxBytes }).catch((error: NodeJS.ErrnoException) => {
    if (error.code === "ERR_BUFFER_TOO_LARGE") throw overLimit(maxBytes);
    throw new Refusal(invalid("malformed-gzip", `The body is not gzip: ${error.message}`));
  });
}

export async function readJson<Schema extends z.ZodType>(
  request: Request,
  schema: Schema,
  maxBytes: number = MAX_JSON_BYTES,
): Promise<z.output<Schema>> {
  const text = (await readBytes(request, maxBytes)).toString();
  let body: unknown;
  try {
    body = JSON.parse(text || "{}");
  } catch (error) {
    throw new Refusal(invalid("malformed-json", `The body is not JSON: ${(error as Error).message}`));
  }
  return parseOrRefuse(schema, body);
}

/** Streams JSON Lines, so that an export of any size takes little memory. */
export function linesResponse(lines: AsyncIterable<string>): Response {
  const body = Readable.toWeb(Readable.from(lines, { objectMode: false })) as ReadableStream;
  return new Response(body, { headers: { "content-type": "application/jsonl" } });
}
