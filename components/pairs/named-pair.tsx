import type { ReactNode } from "react";
import { Side } from "@/lib/contracts/imports";
import type { PairTexts } from "@/lib/contracts/pairs";
import { AnswerBody, Conversation } from "./conversation";

/** A pair with its sides named. `notes` go beneath each side's answer. */
export function NamedPair({ texts, notes }: { texts: PairTexts; notes?: (side: Side) => ReactNode }): ReactNode {
  if (texts.erased)
    return <p className="text-muted italic">Its text has been erased, as the safety contract requires.</p>;
  return (
    <>
      <Conversation {...texts} raw={false} />
      <div className="grid gap-4 md:grid-cols-2">
        {Side.options.map((side) => (
          <div key={side} className="min-w-0 space-y-3 rounded-lg border p-4">
            <h3 className="font-semibold capitalize">{side}</h3>
            {texts[side].status !== "ok" && (
              <p className="text-muted italic">The run failed: {texts[side].status.replace("_", " ")}</p>
            )}
            <AnswerBody answer={texts[side]} raw={false} />
            {notes?.(side)}
          </div>
        ))}
      </div>
    </>
  );
}
