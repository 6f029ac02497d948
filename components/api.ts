import { useMutation, type UseMutationResult } from "@tanstack/react-query";
import { useRouter } from "next/navigation";
import type { Problem } from "@/lib/contracts/refusal";

/** Docket answered, and said no. A lost connection is a plain Error. */
export class ApiError extends Error {
  constructor(readonly problem: Problem) {
    super(problem.detail);
  }
}

/** The browser writes through the same HTTP API as the command line. */
export async function callApi<Result>(path: string, body?: object, method = body ? "POST" : "GET"): Promise<Result> {
  const isFile = body instanceof Blob;
  const response = await fetch(`/api/v1/${path}`, {
    method,
    headers: { "content-type": isFile ? "application/octet-stream" : "application/json" },
    body: isFile ? body : JSON.stringify(body),
  }).catch(() => null);
  if (response?.ok) return (await response.json()) as Result;
  if (response?.headers.get("content-type")?.includes("problem+json"))
    throw new ApiError((await response.json()) as Problem);
  throw new Error("Docket cannot be reached. Check your connection and try again.");
}

/** A change, after which the page shows what the server now holds. */
export function useChange<Result, Input = void>(
  change: (input: Input) => Promise<Result>,
): UseMutationResult<Result, Error, Input> {
  const router = useRouter();
  return useMutation({ mutationFn: change, onSuccess: () => router.refresh() });
}
