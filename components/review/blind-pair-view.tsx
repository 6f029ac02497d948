import { Flag } from "lucide-react";
import { type ReactNode, useMemo } from "react";
import type { Position, ReviewItem } from "@/lib/contracts/review";
import { RawText } from "../pairs/content";
import { AnswerBody, answerText, Conversation } from "../pairs/conversation";
import { Button } from "../ui/button";
import { Card } from "../ui/card";
import { Notice } from "../ui/notice";
import { differences, type Span } from "./differences";
import { KeyHint, KEYS } from "./keys";

export type View = "formatted" | "raw" | "differences";

/** One mark for both sides: neither is the original, so nothing is added or removed. */
function Marked({ spans }: { spans: Span[] }): ReactNode {
  return (
    <RawText>
      {spans.map(({ text, differs }, index) =>
        differs ? (
          <mark key={index} className="bg-warn/20 text-ink decoration-warn rounded-sm underline decoration-dotted">
            {text}
          </mark>
        ) : (
          text
        ),
      )}
    </RawText>
  );
}

type Props = { item: ReviewItem; view: View; flags: Position[]; onFlag: (position: Position) => void };

export function BlindPairView({ item, view, flags, onFlag }: Props): ReactNode {
  const spans = useMemo(
    () => view === "differences" && differences(answerText(item.left), answerText(item.right)),
    [item, view],
  );
  return (
    <div className="space-y-4">
      <Card title="Conversation">
        <Conversation {...item} raw={view === "raw"} />
      </Card>
      {spans === null && <Notice>These answers differ too much to mark the differences.</Notice>}
      <div className="grid gap-4 md:grid-cols-2">
        {(["left", "right"] as const).map((position) => {
          const isFlagged = flags.includes(position);
          const { key, meaning } = KEYS[`${position}Flag`];
          const flag = (
            <Button
              look={isFlagged ? "danger" : "quiet"}
              className="-my-1.5 -me-2"
              title={meaning}
              aria-label={`Flag the ${position} answer`}
              aria-pressed={isFlagged}
              aria-keyshortcuts={key}
              onClick={() => onFlag(position)}
            >
              <Flag fill={isFlagged ? "currentColor" : "none"} /> Flag <KeyHint of={key} />
            </Button>
          );
          return (
            <Card key={position} title={position === "left" ? "Left answer" : "Right answer"} aside={flag}>
              {spans ? (
                <Marked spans={spans[position]} />
              ) : (
                <AnswerBody answer={item[position]} raw={view !== "formatted"} />
              )}
            </Card>
          );
        })}
      </div>
    </div>
  );
}
