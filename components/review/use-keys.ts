import { useEffect, useEffectEvent } from "react";
import { type KeyAction, KEYS } from "./keys";

/** In a layout without Latin letters, a key goes by its place on the keyboard. */
function letterOf({ key, code }: KeyboardEvent): string {
  return (/^\P{ASCII}$/u.test(key) ? code.replace("Key", "") : key).toLowerCase();
}

/** Runs a key's action, unless the key is held down, part of a shortcut, or being typed into a field or dialog. */
export function useKeys(actions: Record<KeyAction, () => void>): void {
  const onKey = useEffectEvent((event: KeyboardEvent) => {
    const isElsewhere =
      event.target instanceof Element && event.target.closest("input, textarea, select, [role=dialog]");
    const action = (Object.keys(KEYS) as KeyAction[]).find((name) => KEYS[name].key === letterOf(event));
    if (!action || isElsewhere || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    actions[action]();
  });
  useEffect(() => {
    const listener = (event: KeyboardEvent): void => onKey(event);
    addEventListener("keydown", listener);
    return () => removeEventListener("keydown", listener);
  }, []);
}
