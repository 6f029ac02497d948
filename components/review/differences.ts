import { diffArrays } from "diff";
import type { Position } from "@/lib/contracts/review";

export type Span = { text: string; differs: boolean };

/** Past this, comparing would stall the keyboard. */
const PATIENCE_MS = 300;

/** Each word with the space after it, by the browser's own rules, so that scripts without spaces work too. */
function wordsOf(text: string): string[] {
  const segmenter = new Intl.Segmenter(undefined, { granularity: "word" });
  return text.split(/(?<=\s)(?=\S)/).flatMap((chunk) => {
    const words = Array.from(segmenter.segment(chunk.trimEnd()), ({ segment }) => segment);
    return [...words.slice(0, -1), (words.at(-1) ?? "") + chunk.slice(chunk.trimEnd().length)];
  });
}

/** Each text, cut into what the other shares and what it does not. Null when they are too long and unlike. */
export function differences(left: string, right: string): Record<Position, Span[]> | null {
  const words = { left: wordsOf(left), right: wordsOf(right) };
  const bare = (side: Position): string[] => words[side].map((word) => word.trim());
  const changes = diffArrays(bare("left"), bare("right"), { timeout: PATIENCE_MS });
  if (!changes) return null;

  const spansOf = (side: Position, others: "added" | "removed"): Span[] => {
    let end = 0;
    return changes
      .filter((change) => !change[others])
      .map(({ count, added, removed }) => ({
        text: words[side].slice(end, (end += count)).join(""),
        differs: added || removed,
      }));
  };
  return { left: spansOf("left", "added"), right: spansOf("right", "removed") };
}
