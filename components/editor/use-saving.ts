import { useMutation } from "@tanstack/react-query";
import { useRouter } from "next/navigation";
import { useEffect, useState } from "react";
import type { DraftStart, Saved } from "@/lib/contracts/version";
import { ApiError, callApi } from "../api";

/** A text, and the revision that it is or that it was edited from. */
export type Base = { source: string | null; revision: number | null };

export type Saving = {
  base: Base;
  setBase: (base: Base) => void;
  save: (source: string) => Promise<Saved>;
  isSaving: boolean;
  error: Error | null;
  isConflict: boolean;
  clearError: () => void;
};

/** `settled` is a well-formed text that the owner has paused on. A plain draft saves it by itself. */
export function useSaving({ source, existing }: DraftStart, settled: string | null): Saving {
  const router = useRouter();
  const [isDraft] = useState(existing?.autosave ?? false);
  const [base, setBase] = useState<Base>({
    source: isDraft ? source : null,
    revision: existing?.revision ?? null,
  });
  const { mutate, mutateAsync, isPending, error, variables, reset } = useMutation({
    mutationFn: (draft: Base & { autosave: boolean }) => callApi<Saved>("experiments", draft),
    onSuccess({ revision }, draft) {
      setBase({ source: draft.source, revision });
      // Or else Back would reopen the text that this page first came with.
      router.refresh();
    },
    retry: (failures, failure) => failures < 3 && !(failure instanceof ApiError),
  });

  const isConflict = error instanceof ApiError && error.problem.code === "edited-meanwhile";
  // A save that would void approvals goes through only once the owner has been told so.
  const isWarned = error instanceof ApiError && error.problem.code === "no-longer-draft";
  const hasFailed = isConflict || (error !== null && variables?.source === settled);
  const isDue = isDraft && settled !== null && settled !== base.source && !isPending && !hasFailed;
  useEffect(() => {
    if (isDue) mutate({ source: settled, revision: base.revision, autosave: true });
  }, [isDue, settled, base.revision, mutate]);

  return {
    base,
    setBase,
    save: (text) => mutateAsync({ source: text, revision: base.revision, autosave: isDraft && !isWarned }),
    isSaving: isPending,
    error,
    isConflict,
    clearError: reset,
  };
}
