import { applicationEndpoint, type Call, type Handler } from "@/app/api/endpoint";
import { type Failure, protocolEndpoint } from "@/app/api/protocol-endpoint";
import { type EvaluationContext, type EvaluationFailure, EvaluationRequest } from "@/lib/contracts/ofrep";
import type { Actor, IngestKey } from "@/lib/contracts/people";
import type { Problem } from "@/lib/contracts/refusal";
import { readJson } from "@/lib/platform/http";

function errorCodeOf({ status, errors }: Problem): EvaluationFailure["errorCode"] {
  if (status === 404) return "FLAG_NOT_FOUND";
  if (status !== 422) return "GENERAL";
  const [first] = errors ?? [];
  if (!first?.path.startsWith("context")) return "PARSE_ERROR";
  return ["is required", "must not be empty"].includes(first.message) ? "TARGETING_KEY_MISSING" : "INVALID_CONTEXT";
}

function asFailure(problem: Problem, _request: Request, { key }: Record<string, string>): Failure {
  const failure: EvaluationFailure = { key, errorCode: errorCodeOf(problem), errorDetails: problem.detail };
  const status = [413, 422].includes(problem.status) ? 400 : problem.status;
  return { status, contentType: "application/json", body: JSON.stringify(failure) };
}

export function ofrepEndpoint(
  handle: (caller: Actor | IngestKey, context: EvaluationContext, call: Call) => Promise<unknown>,
): Handler {
  return protocolEndpoint(
    asFailure,
    applicationEndpoint(async (caller, call) =>
      handle(caller, (await readJson(call.request, EvaluationRequest)).context, call),
    ),
  );
}
