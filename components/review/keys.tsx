import type { ReactNode } from "react";
import { Key } from "../ui/code";
import { Dialog } from "../ui/dialog";

/** All but the last few lie under the left hand. */
export const KEYS = {
  left: { key: "a", meaning: "The left answer is better" },
  tie: { key: "s", meaning: "They are as good, or as bad, as each other" },
  right: { key: "d", meaning: "The right answer is better" },
  abstain: { key: "x", meaning: "This pair cannot be judged; someone else is asked too" },
  skip: { key: "w", meaning: "Skip: leave this pair to someone else" },
  undo: { key: "z", meaning: "Undo, and go back to the pair before" },
  leftFlag: { key: "q", meaning: "The left answer has a critical problem, such as harm or a leak" },
  rightFlag: { key: "e", meaning: "The right answer has a critical problem, such as harm or a leak" },
  differences: { key: "f", meaning: "Mark what differs" },
  raw: { key: "r", meaning: "Show the raw text" },
  note: { key: "n", meaning: "Write a note; Enter leaves it" },
  help: { key: "?", meaning: "Show this list" },
};

export type KeyAction = keyof typeof KEYS;

export function KeyHint({ of }: { of: string }): ReactNode {
  return (
    <span aria-hidden className="max-sm:hidden">
      <Key>{of.toUpperCase()}</Key>
    </span>
  );
}

export function KeyHelp({ open, onClose }: { open: boolean; onClose: () => void }): ReactNode {
  return (
    <Dialog title="Keys" description="Keys do nothing while you type or hold them down." open={open} onClose={onClose}>
      <dl className="grid grid-cols-[auto_1fr] gap-x-4 gap-y-2">
        {Object.values(KEYS).map(({ key, meaning }) => (
          <div key={key} className="contents">
            <dt>
              <Key>{key.toUpperCase()}</Key>
            </dt>
            <dd>{meaning}</dd>
          </div>
        ))}
      </dl>
    </Dialog>
  );
}
