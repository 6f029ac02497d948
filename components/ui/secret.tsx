"use client";

import type { ReactNode } from "react";
import { Input } from "./field";

/** Something shown once, to be copied. */
export function Secret({ label, hint, value }: { label: string; hint: string; value: string }): ReactNode {
  return (
    <Input
      {...{ label, hint, value }}
      readOnly
      autoFocus
      onFocus={(event) => event.target.select()}
      className="font-mono text-xs"
    />
  );
}
