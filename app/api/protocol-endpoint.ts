import type { Problem } from "@/lib/contracts/refusal";
import type { Handler } from "./endpoint";

export type Failure = { status: number; contentType: string; body: BodyInit };
type Reword = (problem: Problem, request: Request, params: Record<string, string>) => Failure;

/** For an outside protocol, which has a shape of its own for errors. `Retry-After` and the like are kept. */
export function protocolEndpoint(reword: Reword, handler: Handler): Handler {
  return async (request, context) => {
    const response = await handler(request, context);
    if (response.status < 400) return response;
    const { status, contentType, body } = reword((await response.json()) as Problem, request, {
      ...(await context.params),
    });
    return new Response(body, {
      status,
      headers: { ...Object.fromEntries(response.headers), "content-type": contentType },
    });
  };
}
