import { STATUS_CODES } from "node:http";
import type { z } from "zod";
import { parseOrRefuse } from "@/lib/contracts/parse";
import { invalid, type Problem, type Reason, Refusal, tooLarge } from "@/lib/contracts/refusal";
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

/** The one place where a thrown error becomes an answer. */
export function problemResponse(error: unknown): Response {
  if (error instanceof Refusal) {
    const { kind, code, message } = error.reason;
    const errors = error.errors.length > 0 ? error.errors : undefined;
    const challenge = kind === "unauthenticated" ? { "www-authenticate": "Bearer" } : undefined;
    return problem({ status: STATUS[kind], code, detail: message, errors }, challenge);
  }
  log.error({ err: error }, "A request failed");
  return problem({ status: 500, code: "internal", detail: "Docket failed. The server's log has the cause." });
}

/** Route handlers have no body limit of their own. */
export async function* readBody(request: Request, maxBytes: number): AsyncGenerator<Uint8Array> {
  const refusal = new Refusal(tooLarge("too-large", `The body is over the limit of ${maxBytes / 2 ** 20} MiB.`));
  if (Number(request.headers.get("content-length")) > maxBytes) throw refusal;
  let bytes = 0;
  for await (const chunk of request.body ?? []) {
    bytes += chunk.length;
    if (bytes > maxBytes) throw refusal;
    yield chunk;
  }
}

export async function readJson<Schema extends z.ZodType>(request: Request, schema: Schema): Promise<z.output<Schema>> {
  const chunks: Uint8Array[] = [];
  for await (const chunk of readBody(request, MAX_JSON_BYTES)) chunks.push(chunk);
  let body: unknown;
  try {
    body = JSON.parse(Buffer.concat(chunks).toString() || "{}");
  } catch (error) {
    throw new Refusal(invalid("malformed-json", `The body is not JSON: ${(error as Error).message}`));
  }
  return parseOrRefuse(schema, body);
}
