import type { ReactNode } from "react";
import { Refusal } from "@/lib/contracts/refusal";
import { ActionButton } from "../action-button";
import { versionApi } from "../paths";
import { Empty } from "../ui/empty";

/** For `catch`: gives null where `UnblindFirst` should be shown. */
export function unlessBlind(error: unknown): null {
  if (error instanceof Refusal && error.reason.code === "unblind-first") return null;
  throw error;
}

export function UnblindFirst(place: { experiment: string; version: number }): ReactNode {
  return (
    <Empty
      title="These pairs show which side is which"
      action={<ActionButton label="Show the pairs" look="primary" path={versionApi(place, "unblind")} />}
    >
      Once you have seen them, you cannot be a blind reviewer of any version of {place.experiment}. The audit log notes
      it.
    </Empty>
  );
}
