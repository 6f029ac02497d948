import { useEffect, useState } from "react";
import { useIsInteractive } from "../ui/form";

export type Backup = { source: string; revision: number | null };

/**
 * Keeps unsaved text in the browser, since a half-written draft cannot be saved. What an earlier visit left is set
 * apart until it is restored or discarded, so that typing meanwhile does not replace it.
 */
export function useBackup(name: string, unsaved: Backup | null): { left: Backup[]; forget: (backup: Backup) => void } {
  const key = `docket-draft:${name}`;
  const [left, setLeft] = useState<Backup[]>(() =>
    typeof window === "undefined" ? [] : (JSON.parse(localStorage.getItem(key) ?? "[]") as Backup[]),
  );
  const json = JSON.stringify(unsaved ? [...left, unsaved] : left);

  useEffect(() => {
    if (json === "[]") localStorage.removeItem(key);
    else localStorage.setItem(key, json);
  }, [key, json]);

  return { left: useIsInteractive() ? left : [], forget: (backup) => setLeft(left.filter((each) => each !== backup)) };
}
