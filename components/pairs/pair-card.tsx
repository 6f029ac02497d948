import type { ReactNode } from "react";
import type { UnblindedPair } from "@/lib/contracts/pairs";
import { Badge } from "../ui/badge";
import { Card } from "../ui/card";
import { Notice } from "../ui/notice";
import { NamedPair } from "./named-pair";

const VERDICTS = {
  candidate: "Candidate",
  production: "Production",
  tie: "Tie",
  abstain: "Abstained",
  invalid: "Invalid",
  skip: "Skipped",
  split: "Split",
};

type Opinion = { who: string; how?: string; verdict: keyof typeof VERDICTS; words: string | null };

function Opinions({ title, opinions }: { title: string; opinions: Opinion[] }): ReactNode {
  return (
    <div className="min-w-0 space-y-2">
      <h3 className="font-semibold">{title}</h3>
      {opinions.length === 0 && <p className="text-muted">None.</p>}
      {opinions.map(({ who, how, verdict, words }, index) => (
        <div key={index} className="wrap-anywhere">
          <p className="flex items-start justify-between gap-3">
            <span>
              {who} {how && <span className="text-muted">· {how}</span>}
            </span>
            <Badge tone={verdict === "candidate" ? "accent" : "neutral"}>{VERDICTS[verdict]}</Badge>
          </p>
          {words && (
            <p dir="auto" className="text-muted mt-1 border-s-2 ps-3 whitespace-pre-line">
              {words}
            </p>
          )}
        </div>
      ))}
    </div>
  );
}

export function PairCard({ pair }: { pair: UnblindedPair }): ReactNode {
  const { id, unit, label, verdicts, judgments, failures } = pair;
  const people = verdicts.map((given): Opinion => {
    const how = "repeat" in given && (given.repeat ? "again, sides swapped" : !given.counts && "not counted");
    return { who: given.reviewer, how: how || undefined, verdict: given.verdict, words: given.note };
  });
  const judges = judgments.map(({ judge, first, verdict, reason, trial }) => ({
    who: trial ? `Trial ${trial}` : judge,
    how: `${first} first`,
    verdict,
    words: reason,
  }));
  return (
    <Card
      title={`Pair ${id}`}
      hint={unit !== id && unit}
      aside={label && <Badge tone="accent">Label: {VERDICTS[label.outcome]}</Badge>}
    >
      <NamedPair
        texts={pair}
        notes={(side) =>
          failures
            .filter((failure) => failure.side === side)
            .map(({ check, detail }) => (
              <Notice key={check} tone="warn">
                {check}: {detail}
              </Notice>
            ))
        }
      />
      <div className="grid gap-x-8 gap-y-4 border-t pt-4 md:grid-cols-2">
        <Opinions title="Reviewers" opinions={people} />
        <Opinions title="Judges" opinions={judges} />
      </div>
    </Card>
  );
}
