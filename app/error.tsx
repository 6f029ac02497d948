"use client";

import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Empty } from "@/components/ui/empty";

export default function Failure(): ReactNode {
  return (
    <main className="mx-auto max-w-xl p-8">
      <Empty
        heading="h1"
        title="This page failed to load"
        action={<Button onClick={() => location.reload()}>Try again</Button>}
      >
        Nothing that was saved is lost. If it keeps failing, the server’s log has the cause.
      </Empty>
    </main>
  );
}
