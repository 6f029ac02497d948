import type { ReactNode } from "react";
import type { DecisionLine } from "@/lib/contracts/results";
import { ACTION_NAMES, formatTime } from "@/lib/contracts/wording";
import { recordPage } from "../paths";
import { ActionBadge, KIND_NAMES } from "../status";
import { LinkRow } from "../ui/link-row";

function Detail({ kind, experiment, version, variant, by, at, reason, action, recommended }: DecisionLine): ReactNode {
  const facts = [
    KIND_NAMES[kind],
    `${experiment}, version ${version}${variant ? `, ${variant}` : ""}`,
    `${by}, ${formatTime(at)}`,
    action !== recommended && `The record recommended: ${ACTION_NAMES[recommended].toLowerCase()}`,
  ];
  return (
    <>
      <span className="text-ink line-clamp-2">{reason}</span>
      {facts.filter(Boolean).join(" · ")}
    </>
  );
}

export function DecisionList({ decisions }: { decisions: DecisionLine[] }): ReactNode {
  return (
    <ul className="divide-y">
      {decisions.map((line) => (
        <LinkRow key={line.digest} href={recordPage(line.digest)} title={line.title} detail={<Detail {...line} />}>
          <ActionBadge action={line.action} override={line.override} />
        </LinkRow>
      ))}
    </ul>
  );
}
