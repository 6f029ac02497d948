"use client";

import { useQuery } from "@tanstack/react-query";
import { diffLines } from "diff";
import type { ReactNode } from "react";
import type { VersionView } from "@/lib/contracts/version";
import { callApi } from "../api";
import { Button } from "../ui/button";
import { Card } from "../ui/card";
import { MarkedText } from "../ui/marked-text";
import { Notice } from "../ui/notice";
import type { Base } from "./use-saving";

type Props = { experiment: string; message: string; mine: string; onResolve: (theirs: Base, keep: string) => void };

export function Conflict({ experiment, message, mine, onResolve }: Props): ReactNode {
  const { data } = useQuery({
    queryKey: ["theirs", experiment],
    queryFn: () => callApi<VersionView>(`experiments/${experiment}`),
    gcTime: 0,
  });
  const theirs = data?.source;
  return (
    <Card title="Two edits at once">
      <Notice tone="warn">{message} Their lines are struck through below, and yours underlined.</Notice>
      {theirs && (
        <>
          <MarkedText
            parts={diffLines(theirs, mine)
              .filter(({ added, removed }) => added || removed)
              .map(({ value, added }) => ({ text: value, change: added ? "added" : "removed" }))}
          />
          <div className="flex flex-wrap gap-2">
            <Button onClick={() => onResolve({ source: theirs, revision: data.revision }, theirs)}>Take theirs</Button>
            <Button onClick={() => onResolve({ source: theirs, revision: data.revision }, mine)}>
              Keep mine, replacing theirs
            </Button>
          </div>
        </>
      )}
    </Card>
  );
}
