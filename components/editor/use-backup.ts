import { useEffect, useState } from "react";
import { useIsInteractive } from "../ui/form";

export type Backup = { source: string; revision: number | null };

/** Keeps unsaved text in the browser, since a half-written draft cannot be saved. Returns what an earlier visit left. */
export function useBackup(name: string, unsaved: Backup | null): { left: Backup | null; forget: () => void } {
  const key = `docket-draft:${name}`;
  const [left, setLeft] = useState(() => (typeof localStorage === "undefined" ? null : localStorage.getItem(key)));
  const json = unsaved && JSON.stringify(unsaved);

  useEffect(() => {
    if (json) localStorage.setItem(key, json);
    else if (!left) localStorage.removeItem(key);
  }, [key, json, left]);

  return { left: useIsInteractive() && left ? (JSON.parse(left) as Backup) : null, forget: () => setLeft(null) };
}
