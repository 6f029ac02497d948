"use client";

import { useQuery } from "@tanstack/react-query";
import { callApi } from "../api";

/** Tells the server what this person has had on screen, so that the next visit can show what changed since. */
export function NoteReading({ path, revision }: { path: string; revision: number }): null {
  useQuery({ queryKey: ["reading", path, revision], queryFn: () => callApi(path, { revision }), staleTime: Infinity });
  return null;
}
