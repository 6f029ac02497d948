"use client";

import { type ReactNode, useSyncExternalStore } from "react";

type Props = {
  onSubmit: (fields: Record<string, string>, data: FormData) => void;
  className?: string;
  children: ReactNode;
};

/** False until the page's script has taken over. */
export function useIsInteractive(): boolean {
  return useSyncExternalStore(
    () => () => {},
    () => true,
    () => false,
  );
}

/** Inert until it is interactive, so that the browser never submits it, password and all, by itself. */
export function Form({ onSubmit, className = "space-y-4", children }: Props): ReactNode {
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        const data = new FormData(event.currentTarget, event.nativeEvent.submitter);
        onSubmit(Object.fromEntries(data) as Record<string, string>, data);
      }}
    >
      <fieldset disabled={!useIsInteractive()} className={`min-w-0 ${className}`}>
        {children}
      </fieldset>
    </form>
  );
}
