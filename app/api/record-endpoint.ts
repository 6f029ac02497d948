import { parseOrRefuse } from "@/lib/contracts/parse";
import type { Actor } from "@/lib/contracts/people";
import { RecordAddress } from "@/lib/contracts/results";
import { type Call, endpoint, type Handler } from "./endpoint";

/** For routes under a record's digest. */
export function recordEndpoint(handle: (actor: Actor, digest: string, call: Call) => Promise<unknown>): Handler {
  return endpoint((actor, call) => handle(actor, parseOrRefuse(RecordAddress, call.params).digest, call));
}
