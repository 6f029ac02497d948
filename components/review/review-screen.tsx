"use client";

import { type ReactNode, useRef, useState } from "react";
import type { Choice, Claimed, Queue } from "@/lib/contracts/review";
import { formatCount } from "@/lib/contracts/wording";
import { ApiError } from "../api";
import { Button, ButtonLink } from "../ui/button";
import { Key } from "../ui/code";
import { Dialog } from "../ui/dialog";
import { Empty } from "../ui/empty";
import { Facts } from "../ui/facts";
import { Input } from "../ui/field";
import { Notice } from "../ui/notice";
import { PageHeader } from "../ui/page-header";
import { Progress } from "../ui/progress";
import { PairView } from "./pair-view";
import { useKeys } from "./use-keys";
import { useReview } from "./use-review";

const CHOICES: { choice: Choice; label: string; key: string; meaning: string }[] = [
  { choice: "left", label: "Left", key: "a", meaning: "The left answer is better" },
  { choice: "tie", label: "Tie", key: "s", meaning: "They are as good, or as bad, as each other" },
  { choice: "right", label: "Right", key: "d", meaning: "The right answer is better" },
  { choice: "abstain", label: "Abstain", key: "x", meaning: "You cannot judge this pair, so someone else is asked" },
];

const NOTHING_TO_SHOW: Record<Claimed["status"], [title: string, detail: string]> = {
  open: ["Loading…", "Fetching the next pair."],
  preparing: ["The sample is being drawn", "The first pair will appear here in a moment."],
  all_taken: ["The remaining pairs are with other reviewers", "If any is left unanswered, it will appear here."],
  none_left_for_you: [
    "None left for you",
    "You have judged every pair that you can. Others may still add a second opinion.",
  ],
  finished: ["This queue is finished", "Thank you. Nothing more is needed here."],
};

export function ReviewScreen({ queue, reviewerId }: { queue: Queue; reviewerId: string }): ReactNode {
  const { item, status = "open", answered, outage, refusal, answer } = useReview(queue.id, reviewerId);
  const [note, setNote] = useState("");
  const [isRaw, setRaw] = useState(false);
  const [isHelpOpen, setHelpOpen] = useState(false);
  const noteField = useRef<HTMLInputElement>(null);

  const choose = (choice: Choice): void => {
    if (!item) return;
    answer({ id: item.id, choice, note: note.trim() || undefined });
    setNote("");
    scrollTo(0, 0);
  };
  useKeys({
    ...Object.fromEntries(CHOICES.map(({ key, choice }) => [key, () => choose(choice)])),
    n: () => noteField.current?.focus(),
    r: () => setRaw(!isRaw),
    "?": () => setHelpOpen(true),
  });

  const tools = (
    <>
      <Button look="quiet" aria-pressed={isRaw} onClick={() => setRaw(!isRaw)}>
        Raw text <Key>R</Key>
      </Button>
      <Button look="quiet" onClick={() => setHelpOpen(true)}>
        Keys <Key>?</Key>
      </Button>
    </>
  );
  return (
    <div className="space-y-4 pb-36">
      <PageHeader title={queue.name} actions={tools}>
        <span role="status">You have judged {formatCount(queue.yours + answered)}.</span> The sides are shuffled for
        every pair.
      </PageHeader>
      <Progress label="Your progress" value={queue.yours + answered} total={queue.yours + queue.waiting} />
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
          <PairView key={item.id} item={item} raw={isRaw} />
          <section aria-label="Your verdict" className="bg-surface fixed inset-x-0 bottom-0 m-0 border-t">
            <div className="mx-auto grid max-w-6xl items-center gap-x-4 gap-y-2 px-4 py-3 sm:px-6 md:grid-cols-[1fr_auto]">
              <p className="max-h-20 overflow-y-auto font-medium whitespace-pre-line md:col-span-2">{item.rubric}</p>
              <Input
                ref={noteField}
                label="Note"
                hideLabel
                placeholder="Add a note (N)"
                maxLength={4000}
                value={note}
                onChange={(event) => setNote(event.target.value)}
                onKeyDown={(event) => ["Enter", "Escape"].includes(event.key) && event.currentTarget.blur()}
              />
              <div className="grid grid-cols-4 gap-2">
                {CHOICES.map(({ choice, label, key }) => (
                  // The second click of a double click would judge a pair that nobody has read.
                  <Button
                    key={choice}
                    aria-keyshortcuts={key}
                    className="md:min-w-28"
                    onClick={(event) => event.detail < 2 && choose(choice)}
                  >
                    {label}
                    <span aria-hidden className="max-sm:hidden">
                      <Key>{key.toUpperCase()}</Key>
                    </span>
                  </Button>
                ))}
              </div>
            </div>
          </section>
        </>
      ) : (
        <Empty
          title={NOTHING_TO_SHOW[status][0]}
          action={status !== "open" && <ButtonLink href="/review">All queues</ButtonLink>}
        >
          {NOTHING_TO_SHOW[status][1]}
        </Empty>
      )}

      <Dialog
        title="Keys"
        description="Keys do nothing while you type or hold them down."
        open={isHelpOpen}
        onClose={() => setHelpOpen(false)}
      >
        <Facts
          facts={{
            ...Object.fromEntries(CHOICES.map(({ key, meaning }) => [key.toUpperCase(), meaning])),
            N: "Write a note; Enter leaves it",
            R: "Show the raw text",
          }}
        />
      </Dialog>
    </div>
  );
}
