"use client";

import { type ReactNode, useRef, useState } from "react";
import type { Choice, Claimed, Position, Queue } from "@/lib/contracts/review";
import { formatCount } from "@/lib/contracts/wording";
import { ApiError } from "../api";
import { Button, ButtonLink } from "../ui/button";
import { Empty } from "../ui/empty";
import { Notice } from "../ui/notice";
import { PageHeader } from "../ui/page-header";
import { Progress } from "../ui/progress";
import { BlindPairView, type View } from "./blind-pair-view";
import { type KeyAction, KeyHelp, KeyHint, KEYS } from "./keys";
import { describePace } from "./pace";
import { useKeys } from "./use-keys";
import { useReview } from "./use-review";
import { CHOICE_NAMES, VerdictBar } from "./verdict-bar";

const NOTHING_TO_SHOW: Record<Claimed["status"], [title: string, detail: string]> = {
  open: ["Loading…", "Fetching the next pair."],
  preparing: ["The pairs are being prepared", "The first will appear here when they are ready."],
  all_taken: ["The remaining pairs are with other reviewers", "If any is left unanswered, it will appear here."],
  none_left_for_you: [
    "None left for you",
    "You have judged every pair that you can. Others may still add a second opinion.",
  ],
  finished: ["This queue is finished", "Thank you. Nothing more is needed here."],
};

export function ReviewScreen({ queue, reviewerId }: { queue: Queue; reviewerId: string }): ReactNode {
  const { item, status = "open", history, outage, refusal, answer, undo } = useReview(queue.id, reviewerId);
  const [note, setNote] = useState("");
  const [flags, setFlags] = useState<Position[]>([]);
  const [view, setView] = useState<View>("formatted");
  const [isHelpOpen, setHelpOpen] = useState(false);
  const [announcement, announce] = useState("");
  const noteField = useRef<HTMLInputElement>(null);

  const turnPage = (said: string, draft: { note?: string; flags?: Position[] } = {}): void => {
    announce(said);
    setNote(draft.note ?? "");
    setFlags(draft.flags ?? []);
    scrollTo(0, 0);
  };
  const choose = (choice: Choice | "skip"): void => {
    if (!item) return;
    answer(item, { choice, note: note.trim() || undefined, flags });
    turnPage(`${CHOICE_NAMES[choice]}. Next pair.`);
  };
  const flag = (position: Position): void => {
    if (!item) return;
    const isFlagged = flags.includes(position);
    setFlags(isFlagged ? flags.filter((other) => other !== position) : [...flags, position]);
    announce(`The ${position} answer is ${isFlagged ? "no longer " : ""}flagged.`);
  };
  const actions: Record<KeyAction, () => void> = {
    left: () => choose("left"),
    tie: () => choose("tie"),
    right: () => choose("right"),
    abstain: () => choose("abstain"),
    skip: () => choose("skip"),
    undo: () => undo && turnPage("Undone. Back at the pair before.", undo()),
    leftFlag: () => flag("left"),
    rightFlag: () => flag("right"),
    differences: () => setView(view === "differences" ? "formatted" : "differences"),
    raw: () => setView(view === "raw" ? "formatted" : "raw"),
    note: () => noteField.current?.focus(),
    help: () => setHelpOpen(true),
  };
  useKeys(actions);

  const tools = Object.entries({ undo: "Undo", differences: "Differences", raw: "Raw", help: "Keys" }) as [
    KeyAction,
    string,
  ][];
  const toolbar = tools.map(([action, label]) => (
    <Button
      key={action}
      look={view === action ? "plain" : "quiet"}
      disabled={action === "undo" && !undo}
      aria-pressed={action === "differences" || action === "raw" ? view === action : undefined}
      aria-keyshortcuts={KEYS[action].key}
      onClick={actions[action]}
    >
      {label} <KeyHint of={KEYS[action].key} />
    </Button>
  ));
  const judged = queue.yours + history.filter(({ choice }) => choice !== "skip").length;
  const pairsLeft = item || status === "open" ? Math.max(1, queue.waiting - history.length) : 0;

  return (
    <div className="space-y-4 pb-44">
      <PageHeader title={queue.name} actions={toolbar}>
        <span role="status">
          <span className="sr-only">{announcement} </span>You have judged {formatCount(judged)}.
        </span>{" "}
        {describePace(
          history.map(({ at }) => at),
          pairsLeft,
        ) || "The sides are shuffled for every pair."}
      </PageHeader>
      <Progress label="Your progress" value={judged} total={judged + pairsLeft} />
      {outage && (
        <Notice tone="warn">
          {outage instanceof ApiError && outage.problem.status === 401
            ? "Your sign-in has ended. Reload this page to sign in again."
            : "Docket cannot be reached."}{" "}
          Your verdicts are kept in this browser, and will be sent.
        </Notice>
      )}
      {refusal && <Notice tone="bad">A verdict was not stored. {refusal.message}</Notice>}

      {item ? (
        <>
          <BlindPairView key={item.id} item={item} view={view} flags={flags} onFlag={flag} />
          <VerdictBar rubric={item.rubric} note={note} noteField={noteField} onNote={setNote} onChoose={choose} />
        </>
      ) : (
        <Empty
          title={NOTHING_TO_SHOW[status][0]}
          action={status !== "open" && <ButtonLink href="/review">All queues</ButtonLink>}
        >
          {NOTHING_TO_SHOW[status][1]}
        </Empty>
      )}
      <KeyHelp open={isHelpOpen} onClose={() => setHelpOpen(false)} />
    </div>
  );
}
