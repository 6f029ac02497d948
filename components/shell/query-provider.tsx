"use client";

import { QueryClient, QueryClientProvider } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";

// Docket often runs on the same machine, where the browser's idea of being offline does not apply.
const defaultOptions = { queries: { networkMode: "always" }, mutations: { networkMode: "always" } } as const;

export function QueryProvider({ children }: { children: ReactNode }): ReactNode {
  const [client] = useState(() => new QueryClient({ defaultOptions }));
  return <QueryClientProvider client={client}>{children}</QueryClientProvider>;
}
