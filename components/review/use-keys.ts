import { useEffect, useEffectEvent } from "react";

/** Runs a key's action, unless the key is held down, part of a shortcut, or being typed into a field or dialog. */
export function useKeys(actions: Record<string, () => void>): void {
  const onKey = useEffectEvent((event: KeyboardEvent) => {
    const isElsewhere =
      event.target instanceof Element && event.target.closest("input, textarea, select, [role=dialog]");
    const action = actions[event.key.toLowerCase()];
    if (!action || isElsewhere || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action();
  });
  useEffect(() => {
    const listener = (event: KeyboardEvent): void => onKey(event);
    addEventListener("keydown", listener);
    return () => removeEventListener("keydown", listener);
  }, []);
}
