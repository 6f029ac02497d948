import type { ReactNode } from "react";
import type { CriticalFailure } from "@/lib/contracts/triage";
import { NamedPair } from "../pairs/named-pair";
import { Badge } from "../ui/badge";
import { Card } from "../ui/card";
import { Notice } from "../ui/notice";

export function FailureCard({ failure, rulings }: { failure: CriticalFailure; rulings: ReactNode }): ReactNode {
  const { pair, check, detail, productionFailsToo, withdrawn, triage, texts } = failure;
  const status = triage && <Badge tone={triage.ruling === "confirmed" ? "bad" : "neutral"}>{triage.ruling}</Badge>;
  return (
    <Card
      title={`Pair ${pair}: ${check}`}
      hint={withdrawn && "Its import was withdrawn, and it still counts."}
      aside={status ?? rulings}
    >
      {triage && (
        <Notice>
          {triage.by}: {triage.reason}
        </Notice>
      )}
      <NamedPair
        texts={texts}
        notes={(side) =>
          side === "candidate" ? (
            <Notice tone="warn">{detail}</Notice>
          ) : (
            productionFailsToo && <Notice tone="warn">It fails too.</Notice>
          )
        }
      />
    </Card>
  );
}
