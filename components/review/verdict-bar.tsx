import type { ReactNode, Ref } from "react";
import type { Choice } from "@/lib/contracts/review";
import { Button } from "../ui/button";
import { Input } from "../ui/field";
import { KeyHint, KEYS } from "./keys";

export const CHOICE_NAMES = { left: "Left", tie: "Tie", right: "Right", abstain: "Abstain", skip: "Skip" };

type Props = {
  rubric: string;
  note: string;
  noteField: Ref<HTMLInputElement>;
  onNote: (note: string) => void;
  onChoose: (choice: Choice | "skip") => void;
};

export function VerdictBar({ rubric, note, noteField, onNote, onChoose }: Props): ReactNode {
  return (
    <section aria-label="Your verdict" className="bg-surface fixed inset-x-0 bottom-0 m-0 border-t">
      <div className="mx-auto grid max-w-6xl items-center gap-x-4 gap-y-2 px-4 py-3 sm:px-6 md:grid-cols-[1fr_auto]">
        <p dir="auto" tabIndex={0} className="max-h-20 overflow-y-auto font-medium whitespace-pre-line md:col-span-2">
          {rubric}
        </p>
        <Input
          ref={noteField}
          label="Note"
          hideLabel
          dir="auto"
          placeholder="Add a note (N)"
          maxLength={4000}
          value={note}
          onChange={(event) => onNote(event.target.value)}
          onKeyDown={({ key, nativeEvent, currentTarget }) =>
            ["Enter", "Escape"].includes(key) && !nativeEvent.isComposing && currentTarget.blur()
          }
        />
        <div className="flex gap-2">
          {(Object.keys(CHOICE_NAMES) as (keyof typeof CHOICE_NAMES)[]).map((choice) => (
            <Button
              key={choice}
              look={choice === "abstain" || choice === "skip" ? "quiet" : "plain"}
              className={choice === "abstain" || choice === "skip" ? undefined : "flex-1 md:min-w-28"}
              title={KEYS[choice].meaning}
              aria-keyshortcuts={KEYS[choice].key}
              // A double click, or Enter held down, would judge a pair that nobody has read.
              onClick={(event) => event.detail < 2 && onChoose(choice)}
              onKeyDown={(event) => event.repeat && event.key === "Enter" && event.preventDefault()}
            >
              {CHOICE_NAMES[choice]} <KeyHint of={KEYS[choice].key} />
            </Button>
          ))}
        </div>
      </div>
    </section>
  );
}
